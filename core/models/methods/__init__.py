"""Counts of the test methods that the fraud literature names."""
