"""The questions users ask, answered as typed results."""
