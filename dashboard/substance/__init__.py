"""The Substance page's parts."""
