"""Reads the name of a food or material, with a calibrated confidence."""
