"""Counts of what labels declare and incidents report."""
