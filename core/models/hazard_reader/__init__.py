"""Find the hazards that a free text names."""
