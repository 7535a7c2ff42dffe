"""Tables of nutrients, and the density scores computed from them."""
