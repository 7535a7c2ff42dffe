"""The regions of the map of substances."""
