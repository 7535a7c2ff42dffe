"""The Suppliers tab of the Materials page."""
