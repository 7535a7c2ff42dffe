"""Find the names in the vocabulary that are misprints, classes, or names of one thing.

The vocabulary keeps two wordings apart unless they are certainly one substance. A list of
substitutes needs the looser relation: stevia extract is no substitute for stevia.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Ints
from core.models.substitutes.origins import is_seed_product
from core.models.substitutes.word_tables import ENumber, Words, tag_table
from core.sources.knowledge import Knowledge
from core.vocabulary.names import name_words, plain_words
from core.vocabulary.substances import Substance, Substances

MISPRINT_RARITY = 10  # a misprint is on under a tenth as many labels as the name that it spoils
MOST_WORDS = 4  # in the shorter name, of which a longer one is a form
SHORTEST_SYNONYM = 5  # letters; shorter ones are abbreviations with several meanings
_ACTIVE_ION = {
    *("preservative", "curing agent", "antioxidant", "intense sweetener", "flavour enhancer"),
    *("thickener", "protein"),
}
_TAXONOMIES = {"off_ingredients", "off_additives", "off_vitamins", "fda", "chebi"}
_ACID_ENDING = re.compile(r"(?<=\w{3})ic$")
_MONO_AND_DI = re.compile(r"mono-? and di-?(\w+)")
_ACID_SALT = re.compile(r"^(?:meta)?bi(?=sulf)")


class Identities:
    """Gives each substance keys, numbered from zero, that its other names share."""

    def __init__(
        self,
        substances: Substances,
        products: Ints,
        knowledge: Knowledge,
        additives: Sequence[Substance | None],
        functions: Sequence[Sequence[str]],
    ) -> None:
        """`additives` holds the numbered additive that each substance is a form of, if any."""
        self._substances, self._products, self._knowledge = substances, products, knowledge
        self._additives, self._functions = additives, functions
        self._words = [tuple(name_words(each.name)) for each in substances]
        self._spellings = ["".join(words) for words in self._words]
        self._cores = {_core(words) for words in self._words}
        self._numbers: dict[str, int] = {}
        self._keys = [set(self._own_keys(at)) for at in range(len(substances))]
        self._uses = Counter(key for keys in self._keys for key in keys)

    def of(self, at: int) -> tuple[list[int], list[int]]:
        """Return a substance's own keys, and the keys of what it is a form of."""
        shared = {key for key in self._keys[at] if self._uses[key] > 1 or key.startswith("core")}
        return self._numbered(shared), self._numbered(set(self._broader_keys(at)) - shared)

    def is_scrap(self, at: int) -> bool:
        """Say whether a name is a class, such as "vegetable gums", or a misprint."""
        if self._substances[at].e_number or not self._products[at]:
            return False
        return _is_vague(self._words[at]) or self._is_misprint(at)

    def _is_misprint(self, at: int) -> bool:
        substance, spelling = self._substances[at], self._spellings[at]
        if substance.cas or self._knowledge.headed(substance.name):
            return False
        slips = 1 + (len(spelling) >= 12)
        near = process.extract(
            spelling, self._spellings, scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        least = MISPRINT_RARITY * self._products[at]
        return any(self._products[other] > least for _, _, other in near)

    def _own_keys(self, at: int) -> Iterator[str]:
        substance, words = self._substances[at], self._words[at]
        yield _core_key(_core(words))
        yield f"letters {''.join(plain_words(substance.name))}"
        synonyms = [name for name in substance.synonyms if len(name) >= SHORTEST_SYNONYM]
        if both := _MONO_AND_DI.fullmatch(substance.name):
            synonyms += [f"mono{both[1]}", f"di{both[1]}"]
        cores = (_core(tuple(name_words(name))) for name in synonyms)
        yield from (
            _core_key(core) for core in cores if core in self._cores and not _is_vague(core)
        )
        # One source put to one use: beef fat and beef tallow.
        for source in _sources().intersection(_core(words)[:-1]):
            yield from (f"{function} of {source}" for function in self._functions[at])
        if substance.cas:
            yield f"cas {substance.cas}"
        yield from _number_keys(substance)
        if not _is_vague(words):
            yield f"family {substance.family or substance.id}"
        if _ACTIVE_ION.intersection(self._functions[at]):
            ions = tag_table("name_words").words("counter-ion")
            active = (_ACID_SALT.sub("", _ACID_ENDING.sub("ate", word)) for word in _core(words))
            yield _core_key(tuple(word for word in active if word not in ions))
        if len(substance.name) >= SHORTEST_SYNONYM and not _is_vague(words):
            terms = (
                *self._knowledge.headed(substance.name),
                *self._knowledge.listing(substance.name),
            )
            yield from (term.id for term in terms if term.source in _TAXONOMIES)

    def _broader_keys(self, at: int) -> Iterator[str]:
        substance, words = self._substances[at], self._words[at]
        if additive := self._additives[at]:
            yield from _number_keys(additive)
        if substance.e_number:  # its number settles what it is: indigo carmine is not carmine
            return
        core = _core(words[:-1] if is_seed_product(words) else words)
        parts = [part for size in range(1, MOST_WORDS + 1) for part in combinations(core, size)]
        parts += [_core(tuple(name_words(name))) for name in substance.lineage[-1:]]
        for part in parts:
            if part in self._cores and not _is_vague(part):
                yield _core_key(part)
                if named := self._substances.named(" ".join(part)):
                    yield from _number_keys(named)

    def _numbered(self, keys: set[str]) -> list[int]:
        return [self._numbers.setdefault(key, len(self._numbers)) for key in sorted(keys)]


def _number_keys(substance: Substance) -> Iterator[str]:
    """The letters of E160a and E160b tell two things apart, but the caramels' are only grades."""
    if number := ENumber.parse(substance.e_number):
        yield f"core E{number.number}{'' if number.number == 150 else number.letter}"


@cache
def _sources() -> frozenset[str]:
    """Return the words that name one plant or animal."""
    origins = tag_table("origins")
    return origins.words(*origins.tags) - origins.words("material", "unnamed plant", "milk")


@cache
def _core(words: Words) -> Words:
    """Drop the words of state and form: "dried lemon juice powder" gives "lemon"."""
    plain = tag_table("name_words").words("state", "form")
    return tuple(word for word in words if word not in plain) or words


def _core_key(core: Words) -> str:
    return f"core {''.join(sorted(core))}"


def _is_vague(words: Words) -> bool:
    return tag_table("name_words").words("state", "colour", "form", "vague").issuperset(words)
