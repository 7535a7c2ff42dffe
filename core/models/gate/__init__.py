"""Decide whether a text is about a substance or a food."""
