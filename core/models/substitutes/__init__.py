"""Rank the ingredients that can do the job of another."""
