"""Sentence embeddings of the substances' names and descriptions."""
