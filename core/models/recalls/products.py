"""The product's name in a recall's description."""

import re

from core.vocabulary.query import MAX_NAME

_PACKAGING = re.compile(r"\b(?:ingredients?|net w|upc|pack(?:ag)?ed|distributed|\d)", re.I)


def product_names(description: str) -> list[str]:
    """Return the texts to read for its food: first without weights and codes, then all of it."""
    name = _PACKAGING.split(description)[0].strip(" ,.(")
    return list(dict.fromkeys(text[:MAX_NAME] for text in (name, description) if text))
