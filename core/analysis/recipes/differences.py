"""Two recipes side by side, with the words that differ marked."""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from rapidfuzz.distance import Indel

from core.models.recipe_duplicates.features import WordStatistics
from core.models.recipe_duplicates.ingredient_lines import (
    ROUNDING,
    align,
    log_ratio,
    parse_ingredient_line,
)
from core.sources.recipes import Recipe

Change = Literal["same", "wording", "scaled", "amount", "only first", "only second"]

_TOKEN = re.compile(r"(\w+(?:[/.]\d+)?)\W*")


@dataclass(frozen=True, slots=True)
class Span:
    """A run of text, and whether the other recipe lacks it."""

    text: str
    differs: bool


@dataclass(frozen=True, slots=True)
class Difference:
    """A title, an ingredient line or the instructions, in both recipes."""

    part: Literal["title", "ingredient", "instructions"]
    change: Change
    first: tuple[Span, ...]  # which join to give the text as it is written
    second: tuple[Span, ...]


def plain(spans: tuple[Span, ...]) -> str:
    """Join spans back into their text."""
    return "".join(span.text for span in spans)


def differences(first: Recipe, second: Recipe, lexicon: WordStatistics) -> tuple[Difference, ...]:
    """Return a row for the title, one for each aligned ingredient, and one for the instructions."""
    rows = [
        _row("title", first.title, second.title),
        *_ingredient_rows(first.ingredients, second.ingredients, lexicon),
        _row("instructions", first.instructions, second.instructions),
    ]
    return tuple(row for row in rows if row.first or row.second)


def _ingredient_rows(
    first: tuple[str, ...], second: tuple[str, ...], lexicon: WordStatistics
) -> Iterator[Difference]:
    left, right = list(map(parse_ingredient_line, first)), list(map(parse_ingredient_line, second))
    partners = dict(align(left, right, lexicon.rarity_of))
    ratios = {
        at: ratio
        for at, other in partners.items()
        if (ratio := log_ratio(left[at], right[other])) is not None
    }
    scale = statistics.median(ratios.values()) if len(ratios) > 2 else 0
    notes = {line.casefold(): at for at, line in enumerate(second) if not right[at].name}
    for at, line in enumerate(first):
        if not left[at].name and line.casefold() in notes:
            partners[at] = notes.pop(line.casefold())
        if at not in partners:
            yield _row("ingredient", line, "")
            continue
        change: Change = "wording"
        if abs(ratios.get(at, 0)) > ROUNDING:
            change = "amount" if abs(ratios[at] - scale) > ROUNDING else "scaled"
        yield _row("ingredient", line, second[partners[at]], change)
    paired = set(partners.values())
    yield from (_row("ingredient", "", line) for at, line in enumerate(second) if at not in paired)


def _row(
    part: Literal["title", "ingredient", "instructions"],
    first: str,
    second: str,
    change: Change = "wording",
) -> Difference:
    tokens = [list(_TOKEN.finditer(text)) for text in (first, second)]
    marks = [[True] * len(each) for each in tokens]
    keys = ([token[1].casefold() for token in each] for each in tokens)
    for block in Indel.opcodes(*keys).as_matching_blocks():
        marks[0][block.a : block.a + block.size] = [False] * block.size
        marks[1][block.b : block.b + block.size] = [False] * block.size
    if not (first and second):
        change = "only first" if first else "only second"
    elif not any(marks[0] + marks[1]):
        change = "same"
    return Difference(part, change, *map(_spans, (first, second), tokens, marks))


def _spans(text: str, tokens: list[re.Match[str]], marks: list[bool]) -> tuple[Span, ...]:
    spans, at = [], 0
    for differs, run in groupby(zip(tokens, marks, strict=True), key=lambda each: each[1]):
        if differs:
            words = [token for token, _ in run]
            start, end = words[0].start(), words[-1].end(1)
            spans += [Span(text[at:start], differs=False), Span(text[start:end], differs=True)]
            at = end
    return tuple(span for span in [*spans, Span(text[at:], differs=False)] if span.text)
