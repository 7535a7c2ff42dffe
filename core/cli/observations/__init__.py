"""The commands on observations."""
