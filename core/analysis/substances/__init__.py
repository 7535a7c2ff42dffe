"""Evidence, refinement and other views of a substance."""
