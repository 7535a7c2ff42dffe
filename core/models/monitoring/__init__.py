"""Counts from official pesticide surveys, and rates predicted for what they did not cover."""
