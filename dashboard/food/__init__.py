"""The Food page's parts."""
