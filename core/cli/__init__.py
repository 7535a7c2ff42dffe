"""Thin commands over analysis, training and evaluation."""
