"""Experiments on the label model."""
