"""Pesticide surveys on the Food page."""
