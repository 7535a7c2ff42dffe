"""Imported incidents: matching, counting, browsing and updating them."""
