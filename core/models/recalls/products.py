"""The product's name in a recall's description."""

import re

from core.vocabulary.query import MAX_NAME

_PACKAGING = re.compile(r"\b(?:ingredients?|net w|upc|pack(?:ag)?ed|distributed|\d)", re.I)
_PHRASE_END = re.compile(r"[,;](?![^()]*\))")


def product_names(description: str) -> list[str]:
    """Return the texts to try for its food, in order.

    These are the description without weights and codes, all of it, and its first phrase.
    """
    name = _PACKAGING.split(description)[0].strip(" ,.(")
    first_phrase = _PHRASE_END.split(name)[0]
    return list(
        dict.fromkeys(text[:MAX_NAME] for text in (name, description, first_phrase) if text)
    )
