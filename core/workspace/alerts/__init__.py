"""Acknowledged alerts, and reviews of saved lists."""
