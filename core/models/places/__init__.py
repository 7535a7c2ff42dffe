"""Predict the shelves and foods of a substance from its text."""
