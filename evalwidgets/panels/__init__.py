"""What each view shows, as plain data: the same for a widget, a figure and a report."""
