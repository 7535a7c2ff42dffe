"""Experiments on predicting shelves and foods."""
