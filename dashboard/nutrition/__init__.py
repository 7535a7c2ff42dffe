"""The Nutrition page's parts."""
