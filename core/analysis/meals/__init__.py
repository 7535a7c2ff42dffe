"""Substitutes for whole foods, from a survey or a diary."""
