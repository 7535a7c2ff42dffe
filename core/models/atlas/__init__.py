"""Each substance's kind and its coordinates on the maps."""
