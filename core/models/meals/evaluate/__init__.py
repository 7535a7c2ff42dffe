"""Experiments on substitutes for whole foods."""
