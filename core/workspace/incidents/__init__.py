"""Imported incidents."""
