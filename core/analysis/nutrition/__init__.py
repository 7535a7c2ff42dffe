"""Nutrition scores for dishes, menus and areas."""
