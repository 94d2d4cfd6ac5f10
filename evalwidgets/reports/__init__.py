"""Results in files that open without Python: HTML, PDF, tables and JSON."""
