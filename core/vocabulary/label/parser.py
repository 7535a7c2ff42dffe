"""Parse an ingredient statement into substances."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from core.errors import InputError
from core.vocabulary.label.label_words import wording
from core.vocabulary.label.mentions import Mention, read_mentions
from core.vocabulary.label.phrases import MAX_PHRASE
from core.vocabulary.substances import Substance, Substances

MAX_STATEMENT = 20_000

_PREPARATION = re.compile(rf"(?<![\w-]){wording('preparation')} | {wording('cut', 'preparation')}$")
_CODE = re.compile(r"\b(?:e|ins)[ -]?(\d{3,4}[a-h]?) ?(?:i{1,3}|iv|vi{0,3})?\b")


@dataclass(frozen=True, slots=True)
class Ingredient:
    """One mention: its cleaned wording, and its substance unless it is unrecognised."""

    text: str
    substance: Substance | None
    percent: float | None
    parts: tuple["Ingredient", ...]


@dataclass(frozen=True, slots=True)
class Label:
    """What a statement declares, and what it says may be present in traces."""

    ingredients: tuple[Ingredient, ...]
    traces: tuple[Ingredient, ...]

    def mentions(self) -> list[Ingredient]:
        """Every ingredient and part, in label order, recognised or not."""
        return list(_walk(self.ingredients))

    def substances(self) -> list[Substance]:
        """Distinct substances in label order, parts included and traces not."""
        found = (mention.substance for mention in self.mentions())
        return list({substance.id: substance for substance in found if substance}.values())

    @property
    def recognised(self) -> float:
        """The share of mentions that resolved; zero when there are none."""
        mentions = self.mentions()
        return sum(mention.substance is not None for mention in mentions) / max(len(mentions), 1)


def parse_label(text: str, substances: Substances) -> Label:
    """Read a statement. A name that is not in the vocabulary is kept, never matched by likeness."""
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
def _ingredient(mention: Mention, substances: Substances) -> Ingredient:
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
    """What a name and its E number both stand for. None if they disagree, so that both are kept."""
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
    """The name, then plainer names for the same thing: diced roasted carrot is carrot."""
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
