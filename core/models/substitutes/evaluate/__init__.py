"""The experiment on substitutes."""
