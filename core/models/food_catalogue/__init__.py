"""The FoodEx2 terms that foods and readings stand on."""
