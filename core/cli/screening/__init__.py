"""`foodrisk screen`."""
