"""Link each ingredient to the food that it is a form of."""
