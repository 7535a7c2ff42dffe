"""The origin column of a list of materials."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.vocabulary.countries import countries
from core.vocabulary.tables import read_table, words

_WORDS = {
    row["country"]: frozenset(words(f"{row['country']} {row['other_names']} and or the"))
    for row in read_table("countries.csv")
}
COUNTRIES = tuple(_WORDS)
# ISO 3166, less Namibia's NA, which in a spreadsheet means that nothing is known.
_BY_CODE = {
    code: row["country"] for row in read_table("countries.csv") for code in row["iso_codes"].split()
}
_NO_COUNTRY = re.compile(
    r"n ?a|none|unknown|not (known|stated)|tb[acd]|various|mixed|multiple|(eu )?(and )?(non )?eu|"
)
_ITEM = re.compile(r"[^,;/+&|]+")


@dataclass(frozen=True, slots=True)
class Origins:
    countries: tuple[str, ...]
    whole: bool  # no word is left over, as one is in 'India, Vietnom' and in 'New Mexico'


def says_nothing(cell: str) -> bool:
    """What people write when there is no one country to give, which nobody could correct."""
    return bool(cell and _NO_COUNTRY.fullmatch(" ".join(re.findall(r"\w+", cell.casefold()))))


@lru_cache(maxsize=4096)
def read_origins(cell: str) -> Origins:
    """A code counts only as a whole item in capitals, since "in" and "no" are words too."""
    cell = _ITEM.sub(lambda item: _BY_CODE.get(item[0].strip(), item[0]), cell)
    found = sorted(countries(cell))
    left_over = set(words(cell)).difference(*(_WORDS[country] for country in found))
    return Origins(tuple(found), whole=not left_over and (bool(found) or not cell))
