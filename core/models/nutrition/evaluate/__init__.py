"""Experiments on the nutrition model."""
