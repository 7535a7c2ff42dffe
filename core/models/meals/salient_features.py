"""A food entry as a set of salient features (Achananuparp and Weber 2016, section 3.2).

The features come from `dish_taxonomy`. We take the longest match at each word, not one for each
main category, so that a ham and cheese omelette keeps all three.
"""

import re

from core.models.dish_taxonomy.matching import Feature, match_taxonomy, taxonomy_stems

_SERVING = re.compile(r",\s*\d[\d./ ]*+(?!%).*")  # as in ', 1 burger (200g)'
_ABSENT = re.compile(
    r"\bexcluding\b[^;]*|\b(?:no|not|without|other than|ns as to|instead of)\b[^,;]*", re.I
)
_EXTRAS = re.compile(r"\b(?:with|on|in|from|made|or|and/or)\b|\(", re.I)
_NAMING_PARTS = 3  # between commas, as in 'Fish, salmon, smoked'


Features = frozenset[Feature]


def salient_features(entry: str) -> Features:
    """Return the foods and preparations that an entry names, except those said to be absent."""
    return _matches(_ABSENT.sub("", described(entry)))


def other_words(entry: str) -> frozenset[str]:
    """Return the stems of the entry's words that the taxonomy lacks."""
    return frozenset(each for each in match_taxonomy(described(entry)) if isinstance(each, str))


def described(entry: str) -> str:
    """Strip the brand and the serving from an entry such as `Chili's - Chicken Salad, 3 cups`."""
    entry = _SERVING.sub("", entry)
    _, dash, rest = entry.partition(" - ")
    return rest if dash and _foods(rest) else entry


def main_features(entry: str) -> Features:
    """Return the features that say what the food is, without its preparation or side dishes."""
    parts = _ABSENT.sub("", described(entry)).split(",")[:_NAMING_PARTS]
    parts = [_EXTRAS.split(part)[0] for part in parts]
    # The second part may complete the first, as in 'Milk, chocolate'.
    start = 1 if _foods(parts[0]) <= _foods(",".join(parts[:2])) else 2
    found: Features = frozenset()
    for count in range(start, len(parts) + 1):
        found = _foods(",".join(parts[:count]))
        if not all(each.broad for each in found):
            break
    named = {each.category for each in found if not each.broad}
    return frozenset(each for each in found if not (each.broad and each.category in named))


def family(entry: str) -> str:
    """Return a key that is the same for every wording and preparation of one food."""
    if found := main_features(entry):
        return "+".join(sorted(each.entity for each in found))
    return " ".join(taxonomy_stems(described(entry).partition(",")[0]))


def _foods(text: str) -> Features:
    return frozenset(each for each in _matches(text) if each.is_food)


def _matches(text: str) -> Features:
    return frozenset(each for each in match_taxonomy(text) if isinstance(each, Feature))
