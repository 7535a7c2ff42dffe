"""Countries of origin, each under one current English name.

They come from ISO 3166 by way of pycountry, which is imported on first use. `countries.csv` adds
everyday names, and the stored name of each country for which that is not ISO's.
"""

import gettext
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from core.vocabulary.tables import entries, read_table, singular, words

LANGUAGES = ("de", "fr", "es", "it", "nl", "pt", "pl")
_LONGEST_NAME = 8  # words
# A country that goods only pass through, up to the next item of the list.
_TRANSIT = re.compile(
    r"\b(?:via|dispatched from|(?:re)?pack(?:ag)?ed in)\b(?:(?!raw material|originating)[^,;])*",
    re.IGNORECASE,
)


def countries(cell: str) -> list[str]:
    """The distinct origins in an English cell such as 'Ghana and from Togo, via Spain'."""
    spans = find_countries(words(without_transit(cell)), country_spellings())
    return list(dict.fromkeys(country for *_, country in spans))


def without_transit(cell: str) -> str:
    """The cell without the countries that goods only passed through."""
    return _TRANSIT.sub(" ", cell)


def country_names() -> tuple[str, ...]:
    """Every country's stored name, in alphabetical order."""
    return tuple(sorted(set(country_spellings().values()), key=words))


def country_spans(stems: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """`find_countries` for singular words in any of the languages."""
    return find_countries(stems, _singular_spellings())


@cache
def country_words() -> frozenset[str]:
    """The singular words that are a country's whole name in any of the languages."""
    return frozenset(name[0] for name in _singular_spellings() if len(name) == 1)


def find_countries(
    text: Sequence[str], spellings: Mapping[tuple[str, ...], str]
) -> Iterator[tuple[int, int, str]]:
    """The start, end and country of each name among the words, longest name first."""
    start = 0
    while start < len(text):
        for end in range(min(start + _LONGEST_NAME, len(text)), start, -1):
            if country := spellings.get(tuple(text[start:end])):
                yield start, end, country
                break
        start = end


@cache
def country_codes() -> dict[str, str]:
    """The country of each ISO code of two or three letters."""
    import pycountry

    stored = {row["code"]: row["country"] for row in read_table("countries.csv")}
    return {
        code: stored.get(each.alpha_2) or getattr(each, "common_name", each.name)
        for each in pycountry.countries
        for code in (each.alpha_2, each.alpha_3)
    }


@cache
def country_spellings(*, translated: bool = False) -> dict[tuple[str, ...], str]:
    """The country of each name's words. An English name wins over another language's."""
    import pycountry

    translations: list[Callable[[str], str]] = [
        gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language]).gettext
        for language in (LANGUAGES if translated else ())
    ]
    translations.append(str)  # English comes last, and so wins
    names = [
        (translate(getattr(each, field)), country_codes()[each.alpha_2])
        for translate in translations
        for each in pycountry.countries
        for field in ("official_name", "name", "common_name")
        if hasattr(each, field)
    ]
    for row in read_table("countries.csv"):
        names += [(name, row["country"]) for name in (row["country"], *entries(row["other_names"]))]
    return {tuple(words(name)): country for name, country in names}


@cache
def regions_of(country: str) -> frozenset[tuple[str, ...]]:
    """The words of the names of a country's states and provinces (ISO 3166-2)."""
    import pycountry

    code = next((code for code, name in country_codes().items() if name == country), "")
    regions = pycountry.subdivisions.get(country_code=code) or ()
    return frozenset(tuple(words(each.name.partition("[")[0])) for each in regions)


@cache
def _singular_spellings() -> dict[tuple[str, ...], str]:
    spellings = country_spellings(translated=True)
    return {tuple(map(singular, name)): country for name, country in spellings.items()}
