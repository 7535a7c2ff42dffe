"""Saved lists of materials, their screenings and decisions."""
