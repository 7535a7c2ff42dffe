"""The Alerts tab of the Materials page, and the notice that the data is old."""
