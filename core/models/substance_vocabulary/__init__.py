"""Build the list of substances, with one identity for each."""
