"""Parse an ingredient statement into substances."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from core.errors import InputError
from core.vocabulary.label.label_words import wording
from core.vocabulary.label.mentions import LabelMention, read_mentions
from core.vocabulary.label.phrases import MAX_PHRASE
from core.vocabulary.substances import Substance, Substances

MAX_STATEMENT = 20_000

_PREPARATION = re.compile(rf"(?<![\w-]){wording('preparation')} | {wording('cut', 'preparation')}$")
_CODE = re.compile(r"\b(?:e|ins)[ -]?(\d{3,4}[a-h]?) ?(?:i{1,3}|iv|vi{0,3})?\b")


@dataclass(frozen=True, slots=True)
class Ingredient:
    """One name on a label, with its substance, or None if the vocabulary lacks it.

    `percent` is the declared amount from 0 to 100, and `parts` are its sub-ingredients.
    """

    text: str
    substance: Substance | None
    percent: float | None
    parts: tuple["Ingredient", ...]


@dataclass(frozen=True, slots=True)
class Label:
    """A parsed ingredient statement: its ingredients, and its "may contain" traces."""

    ingredients: tuple[Ingredient, ...]
    traces: tuple[Ingredient, ...]

    def mentions(self) -> list[Ingredient]:
        """Return every ingredient and sub-ingredient in label order, recognised or not."""
        return list(_walk(self.ingredients))

    def substances(self) -> list[Substance]:
        """Return the distinct substances in label order, with sub-ingredients but not traces."""
        found = (mention.substance for mention in self.mentions())
        return list({substance.id: substance for substance in found if substance}.values())

    @property
    def recognised(self) -> float:
        """The share of mentions that are in the vocabulary, from 0 to 1. Zero with no mentions."""
        mentions = self.mentions()
        return sum(mention.substance is not None for mention in mentions) / max(len(mentions), 1)


def parse_label(text: str, substances: Substances) -> Label:
    """Parse an ingredient statement, and look its names up in `substances`.

    An unknown name is kept without a substance, and is never matched to a similar name. Raises
    InputError if the text has more than `MAX_STATEMENT` characters.
    """
    if len(text) > MAX_STATEMENT:
        raise InputError(
            f"The statement has {len(text):,} characters, and the limit is {MAX_STATEMENT:,}."
        )
    ingredients, traces = read_mentions(text)
    return Label(
        tuple(_ingredient(mention, substances) for mention in ingredients),
        tuple(_ingredient(mention, substances) for mention in traces),
    )


def _walk(ingredients: Iterable[Ingredient]) -> Iterator[Ingredient]:
    for ingredient in ingredients:
        yield ingredient
        if ingredient.parts:
            yield from _walk(ingredient.parts)


@lru_cache(maxsize=1 << 17)
def _ingredient(mention: LabelMention, substances: Substances) -> Ingredient:
    text, substance = mention.text, None
    for name in (*mention.guesses, mention.text):
        if substance := _resolve(name, substances):
            text = name
            break
    parts = tuple(_ingredient(part, substances) for part in mention.parts)
    percent = mention.percent
    code = _CODE.search(text)
    if code and (name := _without_code(text)) and (named := _resolve(name, substances)):
        # "Ascorbic acid E300" is read as "ascorbic acid (E300)".
        numbered = _resolve(code[0], substances)
        if merged := _one_substance(name, named, numbered, substances):
            substance = merged
        else:
            substance, parts = named, (Ingredient(code[0], numbered, None, ()), *parts)
    elif len(parts) == 1:
        (part,) = parts
        same = substance is not None and part.substance == substance
        if same or _CODE.fullmatch(part.text) or _CODE.fullmatch(text):
            merged = _one_substance(text, substance, part.substance, substances)
            if merged or not substance:
                substance, parts = merged, part.parts
                percent = part.percent if percent is None else percent
    return Ingredient(text, substance, percent, parts)


def _one_substance(
    name: str, first: Substance | None, second: Substance | None, substances: Substances
) -> Substance | None:
    """Merge the substances of a name and its E number into one, or return None if they differ."""
    if first is None or second is None or first == second:
        return first or second
    for reading in (first, substances.named(f"{name} colour")):  # caramel E150d is not the sweet
        if reading and reading.e_number and second.e_number:
            group, member = sorted([reading.e_number, second.e_number], key=len)
            if group == member or member.removeprefix(group).isalpha():
                return second if member == second.e_number else reading
    return None


def _without_code(name: str) -> str:
    return _CODE.sub("", name).strip(" -")


@lru_cache(maxsize=1 << 16)
def _resolve(name: str, substances: Substances) -> Substance | None:
    if len(name) > MAX_PHRASE:
        return None
    return next(filter(None, map(substances.resolve, _readings(name))), None)


def _readings(name: str) -> Iterator[str]:
    """Yield the name, then simpler forms to look up: "diced roasted carrot" ends as "carrot"."""
    yield name
    if code := _CODE.search(name):
        if rest := _without_code(name):
            yield rest
        yield code[0]
        yield f"e{code[1]}"
    while (plainer := _PREPARATION.sub("", name, count=1)) != name:
        yield (name := plainer)
    if name.endswith(" lake"):
        yield name.removesuffix(" lake").removesuffix(" aluminum").removesuffix(" aluminium")
