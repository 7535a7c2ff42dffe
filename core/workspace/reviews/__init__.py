"""Experts' verdicts."""
