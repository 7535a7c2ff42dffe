"""The Observations page's parts."""
