"""Experts' verdicts: the queue, the evidence and the agreement."""
