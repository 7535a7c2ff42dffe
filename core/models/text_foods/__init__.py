"""Refine a substance's foods by those that its description names and the law limits it in."""
