"""The whole-food view of the Substitutes page."""
