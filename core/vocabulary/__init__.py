"""Substances, foods and shelves; name resolution; the label parser."""
