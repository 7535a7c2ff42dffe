"""Build the food reader's lexicon and examples, and fit and calibrate its network."""
