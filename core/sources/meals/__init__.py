"""Read surveyed meals and food diaries."""
