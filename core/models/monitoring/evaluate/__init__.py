"""The experiment on predicted rates, and its baselines."""
