"""Splits, metrics, baselines and one experiment for each table."""
