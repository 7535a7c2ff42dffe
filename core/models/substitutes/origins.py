"""Read allergens and animal origin from an ingredient's name. What it does not say is unknown."""

from collections.abc import Collection
from dataclasses import dataclass

from core.models.substitutes.word_tables import ENumber, Words, tag_table

ALLERGENS = (
    *("gluten", "crustaceans", "egg", "fish", "peanuts", "soy", "milk"),
    *("nuts", "celery", "mustard", "sesame", "sulphites", "lupin", "molluscs"),
)
_ANIMAL = {"crustaceans", "egg", "fish", "milk", "molluscs", "animal", "unnamed animal"}
_SEEDS = {"seed", "nuts", "peanuts", "soy", "sesame"}
_OFTEN_TREATED = {"dried", "dehydrated", "flake"}  # with sulphites or malt
_ALSO_FROM_SEEDS = {"milk", "cream", "butter"}


@dataclass(frozen=True, slots=True)
class Origin:
    """What a name says. It cannot tell of carriers, processing aids or cross-contact."""

    allergens: tuple[str, ...] = ()  # those that it is made from
    allergens_known: bool = False  # False if it may be made from others too
    animal: bool | None = None  # None if unknown


def read_origin(words: Words, number: ENumber | None, known: Collection[str] = ()) -> Origin:
    """Read a name's words and its own E number. `known` are tags that a taxonomy gives it.

    The origin is complete only if the number's is, or if every word is accounted for.
    """
    table = tag_table("origins")
    tags, complete = _tags_of_words(words)
    if of_number := table.of_number(number):
        tags, complete = of_number, True
    elif number:  # such as brominated vegetable oil, which is more than its words say
        complete = False
    tags |= {*known}
    animal = True if tags & _ANIMAL else False if complete else None
    allergens = tuple(each for each in ALLERGENS if each in tags)
    uncertain = tags & {"unnamed animal", "unnamed plant"} or _OFTEN_TREATED.intersection(words)
    return Origin(allergens, complete and not uncertain, animal)


def is_seed_product(words: Words) -> bool:
    """Say whether a name ends like almond milk or cocoa butter, which are not dairy."""
    if not words or words[-1] not in _ALSO_FROM_SEEDS:
        return False
    before = tuple(word for word in words[:-1] if word != "seed")
    tags = tag_table("origins").of_ending(before)[0]
    return bool(tags & _SEEDS) or before[-1:] in (("oat",), ("nut",))


def _tags_of_words(words: Words) -> tuple[set[str], bool]:
    """Return the words' tags, and whether they name a source and every word was read."""
    table, neutral = tag_table("origins"), tag_table("name_words").words("state", "colour", "form")
    tags, complete = set[str](), True
    while words:
        found, length = table.of_ending(words)
        before = words[: -max(length, 1)]
        if is_seed_product(words):
            found, complete = set(), complete and words[-1] == "butter"  # milks are recipes
        elif "material" in found:
            has_source = table.of_ending(before)[0] - {"material", "unnamed plant"}
            found = set() if has_source else found - {"material"}
            complete &= bool(has_source or found or table.of_ending(before)[0])
        elif not found and words[-1] not in neutral:
            complete = False
        tags |= found
        words = before
    return tags, complete and bool(tags)
