"""The ways in which laboratories write a result. What is not plainly understood is left to ask."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from core.vocabulary.tables import entries, read_table, words

LONGEST = 100
EITHER = "?"  # for a decimal mark, where a point may well part thousands

# 1,234.5 and 1 234,5 and 1.2E+03 and 1,2 x 10^3
_NUMBER = re.compile(
    r"(\d+(?:[.,]\d+|[ ']\d{3}(?!\d))*|[.,]\d+)(?:(?:e| ?[x*] ?10\^)([-+]?\d\d?))?"
)
_UNIT = r"%|pp[mbt]|[a-z\u03bc]{1,5} ?/ ?(?:\d{1,3} ?)?(?:k?g|m?l|[cd]m\^?2)|[mun\u03bc]g kg\^?-1"
_SPREAD = r"(?: ?\(?(?:±|\+/-) ?[\d.,]+ ?%?\)?)?"
_AMOUNT = rf"(?P<number>{_NUMBER.pattern}){_SPREAD} ?(?P<unit>{_UNIT})?{_SPREAD}"
_MEASURED = re.compile(rf"(?P<sign>[<>]?)[=~]? ?{_AMOUNT}")
_PORTION = re.compile(r" ?\(?(?:in|per|/|dans|en) ?\d+ ?(?:g|ml)\)?$")  # absent in 25 g
_WITH_FIGURE = re.compile(r"(?P<words>[^\d<>(:=]+?)[ ,:(]*(?:at )?(?P<figure>[\d<>=].*?)\)?")
_WITH_LIMIT = re.compile(r"(?P<words>[^(]+?) ?\((?P<limit>[a-z][^()]*)\)")
_BELOW = re.compile(r"(?:<=?|below(?: the)?|less than|under) ?")
_POWER = re.compile("[\u207b\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+")
_SIGNS = str.maketrans({"\u2264": "<", "\u2265": ">", "\u00d7": "x", "\u2212": "-"})


def _key(text: str) -> str:
    """A sign is kept, since it can be all that there is, or the opposite of the rest."""
    return "".join(words(text)) + "".join(re.findall(r"\+/?-|[+?<>]|^-", text))


_MEANING = {
    _key(wording): row["meaning"]
    for row in read_table("lab_wordings.csv", __file__)
    for wording in entries(row["wordings"])
}


@dataclass(frozen=True, slots=True)
class Outcome:
    present: bool
    level: float | None = None
    unit: str = ""
    unclear: bool = False  # the level is 1,234, which may be about one or over a thousand


@lru_cache(maxsize=4096)
def read_result(text: str, decimal: str = "") -> Outcome | None:
    """`decimal` is the mark that the file uses, if it shows. None means: ask."""
    if len(text) > LONGEST:
        return None
    text = _plain(text).removeprefix("'")
    if outcome := _figure(text, decimal) or _worded(text):
        return outcome
    if both := _WITH_FIGURE.fullmatch(text):  # as in 'ND (<0.01)', if the two agree
        said, measured = _worded(both["words"]), _figure(both["figure"], decimal)
        if said and measured and said.present == measured.present:
            return measured
    if both := _WITH_LIMIT.fullmatch(text):  # as in 'ND (LOQ = 0.01)'
        said = _worded(both["words"])
        if said and not said.present and _figure(f"<{both['limit']}", decimal):
            return said
    return None


@lru_cache(maxsize=4096)
def meaning(text: str) -> str:
    """Its kind in lab_wordings.csv. A verdict, such as 'pass', does not say that a level is 0."""
    return _MEANING.get(_key(text), "") if len(text) <= LONGEST else ""


def decimal_mark(texts: Iterable[str]) -> str:
    """The one mark that the numbers show to be the decimal one, or else nothing."""
    found = (match[1] for text in set(texts) for match in _NUMBER.finditer(text[:LONGEST]))
    marks = set(filter(None, map(_decimal_of, found)))
    return marks.pop() if len(marks) == 1 else ""


@lru_cache(maxsize=4096)
def essence(text: str, decimal: str | None = None) -> str:
    """What stays the same when a spreadsheet saves a cell again: 0,50 is 0.5, and 007 is 7.

    Give `decimal` for a result. In any other cell, digits among letters are part of a code.
    """

    def number(match: re.Match[str]) -> str:
        short = len(match[0]) < 16  # a longer code does not survive as a float
        value = (_value(match, mark) or _value(match, ",")) if short else None
        return match[0] if value is None else f"{value:.15g}"

    text, mark = _plain(text), decimal if decimal in (".", ",") else ""
    if decimal is not None or _NUMBER.fullmatch(text):
        text = _NUMBER.sub(number, text)
    return text.replace(" ", "").replace("\u03bc", "u")


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _POWER.sub(r"^\g<0>", text))
    return " ".join(text.casefold().translate(_SIGNS).split())


def _worded(text: str) -> Outcome | None:
    said = meaning(_PORTION.sub("", text))
    return Outcome(said == "present") if said in ("present", "absent") else None


def _figure(text: str, decimal: str) -> Outcome | None:
    if below := _BELOW.match(text):
        rest = text[below.end() :].removesuffix(" u").rstrip("* ")
        limit = both["words"] if (both := _WITH_FIGURE.fullmatch(rest)) else rest
        first, _, beside = rest.partition("(")  # <0.01 (LOQ)
        is_limit = meaning(limit) == "limit" or _MEASURED.fullmatch(rest)
        named = _MEASURED.fullmatch(first.strip()) and meaning(beside) == "limit"
        return Outcome(False) if (is_limit or named) and ">" not in rest else None
    if text.startswith(">") and meaning(text[1:]) == "limit":
        return Outcome(True)
    if not (match := _MEASURED.fullmatch(text)):
        return None
    number = _NUMBER.fullmatch(match["number"])
    assert number
    if _value(number, ".") is None:  # such as a date
        return None
    level = _value(number, decimal)
    if match["sign"]:
        return Outcome(True)
    if level == 0:
        return Outcome(False)
    return Outcome(True, level, (match["unit"] or "").replace("\u03bc", "µ"), level is None)


def _decimal_of(digits: str) -> str:
    """The mark that can only be the decimal one, since it could not be parting thousands."""
    last = re.search(r"[.,](?=\d+$)", digits)
    if not last or re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{last[0]}]\d{{3}})+", digits):
        return ""
    return last[0] if digits.count(last[0]) == 1 else ""


def _value(number: re.Match[str], decimal: str) -> float | None:
    digits = number[1].replace(" ", "").replace("'", "")
    mark = _decimal_of(digits)
    if not mark and len(marks := re.findall("[.,]", digits)) == 1:
        if decimal == EITHER or (not decimal and marks[0] == ","):
            return None
        mark = decimal or "."
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    if not re.fullmatch(r"\d*|\d{1,3}(?:[.,]\d{3})+", whole):
        return None
    return float(f"0{re.sub('[.,]', '', whole)}.{fraction}e{number[2] or 0}")
