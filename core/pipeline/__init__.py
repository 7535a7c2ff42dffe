"""Run the training steps and the experiments, and write their report."""
