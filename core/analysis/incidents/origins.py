"""Ask about the origins in a team's own table that are no known country."""

import re
from dataclasses import replace
from functools import cache

from rapidfuzz import fuzz

from core.analysis.food.origins import read_origins, says_nothing
from core.sources.incidents.records import RecordBatch
from core.sources.tables import Reading, shorten
from core.vocabulary.tables import entries, read_table

_ITEM = re.compile(r"[^,;/+|]+")
_TRANSIT = re.compile(r"\b(?:via|from|packed|packaged)\b", re.IGNORECASE)
_NO_COUNTRY = "none"
_NAMES = {
    row["country"]: [row["country"], *entries(row["other_names"])]
    for row in read_table("countries.csv")
}


def with_settled_origins(batch: RecordBatch, reading: Reading) -> RecordBatch:
    """Return the batch with the user's answer in the place of each unknown origin."""

    @cache
    def settled(cell: str) -> str:
        if _is_known(cell):
            return cell
        items = (item.strip() for item in _ITEM.findall(cell))
        return ", ".join(filter(None, (x if _is_known(x) else _asked(x, reading) for x in items)))

    records = [
        replace(each, words=replace(each.words, origin=origin))
        if (origin := settled(each.words.origin)) != each.words.origin
        else each
        for each in batch.records
    ]
    return replace(batch, records=records)


def _is_known(text: str) -> bool:
    origins = read_origins(text)
    in_transit = bool(origins.countries and _TRANSIT.search(text))
    return origins.whole or in_transit or says_nothing(text)


def _asked(text: str, reading: Reading) -> str:
    nearest = sorted(_NAMES, key=lambda country: -_likeness(text, country))
    options = {nearest[0]: nearest[0], _NO_COUNTRY: "No country"} | {x: x for x in nearest[1:]}
    question = f"The origin “{shorten(text)}” is no known country. Which is it?"
    answer = reading.ask(f"origin {shorten(text)}", question, options)
    return "" if answer == _NO_COUNTRY else answer or text


def _likeness(text: str, country: str) -> float:
    return max(fuzz.ratio(text.casefold(), name.casefold()) for name in _NAMES[country])
