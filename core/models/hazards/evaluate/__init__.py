"""The back-test of the hazard ranker, and the collaborative filter."""
