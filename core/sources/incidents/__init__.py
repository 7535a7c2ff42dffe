"""Read incidents from files and services."""
