"""Counts of recalls, import refusals and press reports from outside RASFF."""
