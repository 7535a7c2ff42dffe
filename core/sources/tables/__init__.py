"""Read users' text files and spreadsheets."""
