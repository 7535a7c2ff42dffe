"""The training steps for substitutes."""
