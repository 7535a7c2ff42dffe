"""A sea cucumber is no cucumber, though a product is otherwise read by its last food."""

import re
from pathlib import Path

from core.vocabulary.names import read_rows
from core.vocabulary.tables import phrase_key, words

NAMESAKES = {
    name: meant
    for meant, *names in read_rows(Path(__file__).with_name("namesakes.txt"))
    for name in names
}
_MEANT = {phrase_key(name): meant for name, meant in NAMESAKES.items()}
_SPELLINGS = (re.sub("y$", "(?:y|ie)", r"[ -]?".join(words(name))) for name in NAMESAKES)
_NAMESAKE = re.compile(rf"\b(?:{'|'.join(_SPELLINGS)})(?:e?s)?\b", re.IGNORECASE)


def restated(product: str) -> str:
    """The product with each namesake replaced by what it is."""
    return _NAMESAKE.sub(lambda found: _MEANT.get(phrase_key(found[0]), found[0]), product)
