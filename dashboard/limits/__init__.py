"""Views of limits, for the Food, Substance and Data pages."""
