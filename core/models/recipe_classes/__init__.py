"""Classify a recipe from its text."""
