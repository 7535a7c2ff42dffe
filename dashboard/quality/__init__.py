"""The Model quality page's parts."""
