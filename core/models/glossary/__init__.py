"""The taxonomies' classes for names with no record."""
