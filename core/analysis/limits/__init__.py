"""Which limits hold for a substance in a food, and how a result compares with them."""
