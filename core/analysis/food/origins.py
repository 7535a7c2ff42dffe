"""Origins as people type them: names in several languages, ISO codes, and regions."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.errors import InputError
from core.vocabulary.countries import (
    country_codes,
    country_spellings,
    find_countries,
    regions_of,
    without_transit,
)
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.tables import words

_NO_COUNTRY = re.compile(
    r"n ?a|none|unknown|not (known|stated)|tb[acd]|various|mixed|multiple|(eu )?(and )?(non )?eu|"
)
_ITEM = re.compile(r"[^,;/+&|]+")
_REGION_FIRST = re.compile(r"([^,;/+&|()]+)[,(]([^,;/+&|()]+)\)?")
_FILLERS = frozenset({"and", "or", "the", "und", "et", "y", "e", "en"})
_NEAR = 0.6  # similarity of spelling


@dataclass(frozen=True, slots=True)
class Origins:
    countries: tuple[str, ...]
    whole: bool  # no word is left over, as one is in 'India, Vietnom' and in 'New Mexico'


def says_nothing(cell: str) -> bool:
    """Whether a cell is what people write when there is no one country, such as "various"."""
    return bool(cell and _NO_COUNTRY.fullmatch(" ".join(re.findall(r"\w+", cell.casefold()))))


@lru_cache(maxsize=4096)
def read_origins(cell: str) -> Origins:
    """The countries in a cell. A region before its country, as in "Georgia, USA", is dropped.

    A code counts only as a whole item in capitals, since "in" and "no" are words too. NA is not
    Namibia, because in a spreadsheet it means that nothing is known.
    """
    if not cell:
        return Origins((), whole=True)
    codes = country_codes() | {"NA": "NA"}
    cell = _ITEM.sub(lambda item: codes.get(item[0].strip(), item[0]), cell)
    if pair := _REGION_FIRST.fullmatch(cell):
        region, country = (read_origins(part.strip()) for part in pair.groups())
        # Luxembourg is also a province of Belgium, but only Georgia is likelier to be the region.
        if country.whole and len(country.countries) == 1:
            ambiguous = region.whole and region.countries != ("Georgia",)
            if not ambiguous and tuple(words(pair[1])) in regions_of(country.countries[0]):
                return country
    text = words(without_transit(cell))
    for translated in (False, True):  # the other languages take a while to load
        spans = list(find_countries(text, country_spellings(translated=translated)))
        named = (text[start:end] for start, end, _ in spans)
        if not (left_over := set(words(cell)).difference(_FILLERS, *named)):
            break
    found = sorted({country for *_, country in spans})
    return Origins(tuple(found), whole=bool(found) and not left_over)


def resolve_origin(origin: str | None) -> str | None:
    """One country's stored name, or None for a blank. Anything else is an InputError."""
    origin = plain(origin or "", "origin", MAX_NAME)
    if not origin:
        return None
    read = read_origins(origin)
    if len(read.countries) > 1:
        raise InputError(f"“{origin}” names several countries: give one origin at a time.")
    if not read.whole:
        near = list(read.countries) or near_countries(origin)
        hint = "; did you mean " + " or ".join(near[:3]) + "?" if near else "."
        raise InputError(f"No country is called “{origin}”{hint}")
    return read.countries[0]


def near_countries(origin: str) -> list[str]:
    """The countries with a name that is spelt like this text, nearest first."""
    names = {" ".join(name): country for name, country in country_spellings().items()}
    near = process.extract(
        " ".join(words(origin)), list(names), scorer=OSA.normalized_similarity, score_cutoff=_NEAR
    )
    return list(dict.fromkeys(names[match[0]] for match in near))
