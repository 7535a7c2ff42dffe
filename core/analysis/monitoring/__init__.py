"""How often pesticides are found in a food, from official surveys or predicted from them."""
