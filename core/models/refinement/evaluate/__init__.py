"""Experiments on refinement and on choosing where to sample."""
