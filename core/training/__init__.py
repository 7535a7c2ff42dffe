"""From data to checkpoints, step by step."""
