"""Embeddings of ingredients, trained on the labels that list them together."""
