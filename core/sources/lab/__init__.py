"""Read a laboratory's results."""
