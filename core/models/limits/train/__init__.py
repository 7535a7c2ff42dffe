"""Compile the published tables of limits into the checkpoint."""
