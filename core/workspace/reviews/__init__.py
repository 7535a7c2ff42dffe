"""Experts' verdicts on predictions."""
