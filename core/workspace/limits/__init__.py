"""The limits that a team has imported: its specifications, and the Commission's export."""
