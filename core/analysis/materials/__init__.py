"""Saved lists of materials: which row is which, how each was read, and what was decided."""
