"""The Materials page's parts."""
