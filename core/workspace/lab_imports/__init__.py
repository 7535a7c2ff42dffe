"""The record of which lab files were imported, and undoing them."""
