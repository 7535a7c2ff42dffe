"""Legal limits, compiled into figures and citations and joined to FoodEx2."""
