"""The origin column of a list of materials."""

from dataclasses import dataclass
from functools import lru_cache

from core.vocabulary.countries import countries
from core.vocabulary.tables import read_table, words

_WORDS = {
    row["country"]: frozenset(words(f"{row['country']} {row['other_names']} and or the"))
    for row in read_table("countries.csv")
}
COUNTRIES = tuple(_WORDS)


@dataclass(frozen=True, slots=True)
class Origins:
    countries: tuple[str, ...]
    whole: bool  # no word is left over, as one is in 'India, Vietnom' and in 'New Mexico'


@lru_cache(maxsize=4096)
def read_origins(cell: str) -> Origins:
    found = sorted(countries(cell))
    left_over = set(words(cell)).difference(*(_WORDS[country] for country in found))
    return Origins(tuple(found), whole=not left_over and (bool(found) or not cell))
