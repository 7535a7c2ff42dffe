"""The team's own results: importing them, counting them and planning the next."""
