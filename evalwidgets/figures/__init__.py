"""Frozen charts and blocks, drawn with matplotlib."""
