"""The names that labs give to analytes, turned into names that the vocabulary may know."""

import re
from collections.abc import Iterator
from functools import lru_cache

from core.sources.lab.headings import split_unit
from core.vocabulary.tables import entries, read_table, words

_ENGLISH = [
    (" ".join(words(other)), row["name"])
    for row in read_table("lab_analytes.csv", __file__)
    for other in (row["name"], *entries(row["others"]))
]
# "Aflatoxine" alone is the German plural, and before "B1" the French singular.
_WHOLE_NAME, _FIRST_WORD = dict(reversed(_ENGLISH)), dict(_ENGLISH)
_NAMES = set(_WHOLE_NAME.values())
_BRACKETS = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")
_PORTION = re.compile(r"(?i)\s*\(?(?:in|per|/|dans|en|pro)? ?\b\d+ ?(?:g|ml)\)?$")
_INCUBATION = re.compile(r"(?i),? *\(?(?:at |bei |@ ?)?\b\d\d ?[°\u00bao]? ?C\)?$")
_SHORT_GENUS = re.compile(r"([A-Za-z]{1,6})\. ?([a-z]{4,}.*)")
_GENERA = (
    *("Bacillus", "Campylobacter", "Clostridium", "Cronobacter", "Escherichia", "Listeria"),
    *("Pseudomonas", "Staphylococcus", "Vibrio", "Yersinia"),
)
_COMMON = {words(name)[0] for name in (*_NAMES, *_FIRST_WORD.values(), *_GENERA, "Sudan")}
_AFLATOXINS = {"b1", "b2", "g1", "g2"}
_SUM = frozenset(
    [
        "sum",
        "total",
        "totals",
        "totale",
        "totales",
        "totali",
        "totaal",
        "summe",
        "gesamt",
        "somme",
        "suma",
        "somma",
        "som",
    ]
)
_LINKS = frozenset(
    ["of", "and", "der", "von", "und", "des", "de", "et", "y", "di", "delle", "e", "van", "en"]
)


def analyte_names(written: str) -> Iterator[str]:
    """Yield the written name, then other names for the same analyte, closest first.

    Only rewritings that keep the meaning are made: translation, word order, writing out a genus,
    and dropping "total", "sum", a test portion, a temperature, a footnote mark or a symbol.
    """
    yield written
    name = _INCUBATION.sub("", _PORTION.sub("", written.rstrip("*#\u2020 "))) or written
    if short := _SHORT_GENUS.fullmatch(name):
        yield from (f"{x} {short[2]}" for x in _GENERA if x.startswith(short[1].capitalize()))
    parts = words(name)
    if _is_aflatoxin_sum(parts):
        yield "aflatoxins"
    yield _english(name)
    if both := _BRACKETS.fullmatch(name):
        outside, inside = _english(both[1]), _english(both[2])
        if outside.casefold() == inside.casefold() or both[2].casefold().startswith("as "):
            yield outside
        yield f"{outside} ({inside})"
        yield f"{inside} {outside}"  # "Arsenic (inorganic)"
    elif name.count(", ") == 1:
        yield _english(" ".join(reversed(name.split(", "))))
    if _SUM & set(parts) and (rest := [x for x in parts if x not in _SUM | {"of"}]):
        yield _english(" ".join(rest))


def standard_name(written: str) -> str | None:
    """The name in lab_analytes.csv for this analyte, if that table has it."""
    return next((x for x in map(_english, analyte_names(written)) if x in _NAMES), None)


@lru_cache(maxsize=4096)
def analyte_key(written: str) -> str:
    """The same for two headings that name one analyte, such as "Pb" and "Lead"."""
    return "".join(words(standard_name(name := split_unit(written)[0]) or name))


@lru_cache(maxsize=4096)
def is_common_analyte(written: str) -> bool:
    """Whether a name starts like one in lab_analytes.csv. It tells a table's orientation."""
    first = words(_english(written[:100]))[:1]
    return bool(first) and first[0] in _COMMON


def _english(name: str) -> str:
    first, *rest = words(name) or [""]
    if whole := _WHOLE_NAME.get(" ".join([first, *rest])):
        return whole
    is_member = len(rest) == 1 and len(rest[0]) <= 2  # "Aflatossina B1", "Ochratoxine A"
    return f"{_FIRST_WORD[first]} {rest[0].upper()}" if is_member and first in _FIRST_WORD else name


def _is_aflatoxin_sum(parts: list[str]) -> bool:
    """Whether the words name B1, B2, G1 and G2 together, and nothing else."""
    members = {part.removeprefix("af") for part in parts} & _AFLATOXINS
    others = [x for x in parts if x.removeprefix("af") not in members and x not in _SUM | _LINKS]
    return members == _AFLATOXINS and all(each.startswith("aflato") for each in others)
