"""Decide whether two recipes are the same."""
