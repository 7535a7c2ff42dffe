"""Predict a label's shelf, its plausibility and the ingredients that do not fit."""
