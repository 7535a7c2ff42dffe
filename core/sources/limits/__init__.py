"""Readers of the published tables of legal limits, and of a team's own."""
