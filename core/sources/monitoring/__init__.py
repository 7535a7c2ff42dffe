"""Readers of official pesticide surveys, which list clean samples too."""
