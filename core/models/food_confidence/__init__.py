"""Estimates whether the food reader's best reading is right, and so when to ask the user."""
