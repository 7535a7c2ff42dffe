"""Classifying recipes, and finding duplicates."""
