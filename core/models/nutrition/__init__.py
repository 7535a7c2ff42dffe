"""Predict a dish's nutrient density from its name."""
