"""Find the taxonomy's foods and preparations in a text (Achananuparp and Weber 2016, section 3.2).

The paper's taxonomy is not published, so food_taxonomy.csv is model-written. In it `=` joins the
names of one entity, and `*` marks one too broad to tell foods apart, such as fish.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from core.vocabulary.tables import entries, read_table, singular, words

_LONGEST = 4  # the most words and commas in a name of the taxonomy


@dataclass(frozen=True, slots=True, order=True)
class Feature:
    """An entity of the taxonomy: a food, or a way of preparing one."""

    category: str
    subcategory: str
    entity: str
    broad: bool

    @property
    def is_food(self) -> bool:
        """False for a way of preparing food, such as frying."""
        return self.category != "preparation"


def match_taxonomy(text: str) -> Iterator[Feature | str]:
    """Yield the longest matching feature at each word, or the word's stem if none matches."""
    lexicon = _lexicon()
    tokens = [token for part in text.split(",") for token in (*taxonomy_stems(part), ",")]
    at = 0
    while at < len(tokens):
        phrases = (tuple(tokens[at : at + length]) for length in range(_LONGEST, 0, -1))
        phrase = next((each for each in phrases if each in lexicon), ())
        if phrase or tokens[at] != ",":
            yield lexicon[phrase] if phrase else tokens[at]
        at += len(phrase) or 1


def taxonomy_stems(text: str) -> tuple[str, ...]:
    """Return the singular words of a text, without "and"."""
    return tuple(singular(word) for word in words(text) if word != "and")


@cache
def _lexicon() -> dict[tuple[str, ...], Feature]:
    lexicon = {}
    for row in read_table("food_taxonomy.csv", __file__):
        for entity in entries(row["entities"]):
            names = entity.removeprefix("*").split("=")
            feature = Feature(row["category"], row["subcategory"], names[0], entity[0] == "*")
            for stems in map(taxonomy_stems, names):
                lexicon[stems] = feature
                if len(stems) > 1:  # USDA writes 'Cheese, cream'
                    lexicon[stems[-1], ",", *stems[:-1]] = feature
    return lexicon
