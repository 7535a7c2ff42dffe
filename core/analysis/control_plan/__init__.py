"""The control plan: which hazards a material gets, their ratings and the schedule of tests."""
