"""The team's corrections of how names are read."""
