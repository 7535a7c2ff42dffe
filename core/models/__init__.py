"""One file a model: its network, fit, predict, save and load."""
