"""A taxonomy of foods and preparations, which the meal and recipe models both read."""
