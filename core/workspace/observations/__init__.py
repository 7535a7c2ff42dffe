"""The team's own results."""
