"""Ask about the origins in a team's own table that are no known country."""

import re
from dataclasses import replace
from functools import cache

from core.analysis.food.origins import near_countries, read_origins, says_nothing
from core.sources.incidents.records import RecordBatch
from core.sources.tables import Reading, shorten
from core.vocabulary.countries import country_names

_ITEM = re.compile(r"[^,;/+|]+")
_TRANSIT = re.compile(r"\b(?:via|from|packed|packaged)\b", re.IGNORECASE)
_NO_COUNTRY = "none"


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
    names = [*near_countries(text), _NO_COUNTRY, *country_names()]
    options = {name: name for name in names} | {_NO_COUNTRY: "No country"}
    question = f"The origin “{shorten(text)}” is no known country. Which is it?"
    answer = reading.ask(f"origin {shorten(text)}", question, options)
    return "" if answer == _NO_COUNTRY else answer or text
