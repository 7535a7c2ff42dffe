"""Substitutes for whole foods, trained on meals."""
