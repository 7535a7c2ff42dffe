"""What is new for a saved list of materials, and how old the data is."""
