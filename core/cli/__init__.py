"""Thin commands over `analysis` and `pipeline`."""
