"""Readers of users' files, public data sets and web services."""
