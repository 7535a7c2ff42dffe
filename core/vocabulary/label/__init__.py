"""Parse an ingredient statement into substances."""
