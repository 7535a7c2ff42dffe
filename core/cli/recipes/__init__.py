"""`foodrisk recipes`."""
