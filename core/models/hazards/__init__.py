"""Rank the hazards of a food."""
