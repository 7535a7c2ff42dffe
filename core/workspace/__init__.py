"""The team's own data, in a database."""
