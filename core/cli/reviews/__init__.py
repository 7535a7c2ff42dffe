"""`foodrisk review`."""
