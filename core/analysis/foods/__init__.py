"""Reading a food's name, and the parts of its answer."""
