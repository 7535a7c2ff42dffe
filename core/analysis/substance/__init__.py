"""Which shelves and foods is a substance likely to turn up in?"""
