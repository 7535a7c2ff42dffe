"""Experiments on recipe classes."""
