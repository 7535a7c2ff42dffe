"""A folder for each model, holding its network, its training and its evaluation."""
