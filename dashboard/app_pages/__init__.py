"""One script for each page. `dashboard/app.py` lists them."""
