"""Charts, described once and drawn twice: as SVG in the browser, and with matplotlib here."""
