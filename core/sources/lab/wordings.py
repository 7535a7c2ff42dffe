"""The ways in which laboratories write a result. What is not plainly understood is left to ask."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from core.sources.lab.headings import is_unit, read_heading
from core.sources.tables import Cell, plain_numbers
from core.vocabulary.tables import entries, read_table, words

LONGEST = 100  # characters of a result
SIGNS = frozenset({"<", "<=", "\u2264", ">", ">=", "\u2265"})

_SPREAD = re.compile(r" ?\(?(?:±|\+/?-) ?[\d.,]*\d(?: ?%)?\)?")
_MEASURED = re.compile(  # 12, >1.2e+03 and 1.2 x 10^3, with a unit
    r"(?P<sign>[<>]?)[=~]? ?(?P<number>\d+(?:\.\d+)?|\.\d+)"
    r"(?:(?:e| ?[x*\u00b7] ?10[\^e])(?P<power>[-+]?\d\d?))? ?(?P<unit>.*)"
)
_ESTIMATED = re.compile(r"^(?:est|ca|approx)\b\.? ?(?=\d)|(?<=\S) \(?est(?:\.|imated?)?\)?(?= |$)")
_PORTION = re.compile(r" ?\(?(?:in|per|/|dans|en|pro|su|sur) ?\d* ?(?:g|gr|ml)\.?\)?$")
_WITH_FIGURE = re.compile(r"(?P<words>[^\d<>(:=]+?)[ ,:(]*(?:at )?(?P<figure>[\d<>=].*?)\)?")
_WITH_LIMIT = re.compile(r"(?P<words>[^(]+?) ?\((?P<limit>[a-z][^()]*)\)")
_BELOW = re.compile(
    r"(?:<=?|below(?: the)?|less than|under|unter(?: der)?|kleiner(?: als| dan)?|onder(?: de)?"
    r"|inf[eé]rieure? [aà](?: la)?|inferiore? al?|menor (?:que|de|al?)) ?"
)
_AT_MOST = re.compile(
    r"^(?:<=?|max(?:imum|imal|imo)?\b\.?:?|máx\.?|nmt|not more than|up to|less than|höchstens"
    r"|0 ?(?:-|\u2013|to) ?) ?| ?max(?:imum)?\.?$"
)
_POWER = re.compile("(?<=10)[\u207b\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+")
_POWER_AT_END = re.compile(f"[x*\u00d7\u00b7] ?10{_POWER.pattern}$")
_FOOTNOTE = re.compile(r"(?<=[^\s^\u207b]) ?(?:[*#\u2020]+|[\u00b9\u00b2\u00b3]\)?)$")
_SAME_SIGNS = str.maketrans(
    {"\u2264": "<", "\u2266": "<", "\u2265": ">", "\u00d7": "x", "\u2212": "-", "\u2019": "'"}
)
# These say that nothing was found only under a heading such as "Detected".
_PLAIN_NO = frozenset(["no", "n", "false", "nil", "non", "nein", "nee", "falsch", "faux", "abs"])
_PLAIN_YES = frozenset(["yes", "y", "true", "ja", "wahr", "oui", "vrai", "si"])


def _key(text: str) -> str:
    """A sign is kept, since it can be all that there is, or the opposite of the rest."""
    return "".join(words(text)) + "".join(re.findall(r"\+/?-|[+?<>]|^-", text))


_WORDINGS = {
    row["meaning"]: frozenset(map(_key, entries(row["wordings"])))
    for row in read_table("lab_wordings.csv", __file__)
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """A result as read. `level` and `loq` are in `unit`, if the cell gave one."""

    present: bool
    level: float | None = None
    unit: str = ""
    loq: float | None = None  # the 0.01 of "<0.01"
    at_least: bool = False  # the level is a lower bound, as in ">1000"


@dataclass(frozen=True, slots=True)
class Amount:
    """A stated limit. Zero means that the substance must be absent."""

    value: float
    unit: str = ""


@lru_cache(maxsize=65536)
def read_result(text: str) -> Outcome | None:
    """Read a result cell, or return None if it is not plainly understood.

    A number such as 1,234 must have been rewritten with its column's decimal mark.
    """
    if len(text) > LONGEST:
        return None
    text = _plain(text)
    if outcome := _figure(text) or _worded(text):
        return outcome
    if both := _WITH_FIGURE.fullmatch(text):  # as in "ND (<0.01)", if the two agree
        said, measured = _worded(both["words"]), _figure(both["figure"])
        if said and measured and said.present == measured.present:
            return measured
    if both := _WITH_LIMIT.fullmatch(text):  # as in "ND (LOQ = 0.01)"
        said = _worded(both["words"])
        if said and not said.present:
            return _below(both["limit"])
        found, floor = _figure(both["words"]), _below(both["limit"])  # as in "0.5 (LOQ 0.01)"
        if found and found.level and floor and floor.loq and floor.unit in ("", found.unit):
            return replace(found, loq=floor.loq) if found.level > floor.loq else None
    return None


@lru_cache(maxsize=4096)
def read_limit(text: str) -> Amount | None:
    """Read an upper limit such as "2", "max. 2 mg/kg" or "Absent in 25 g", or return None."""
    if len(text) > LONGEST:
        return None
    outcome = read_result(_AT_MOST.sub("", _plain(text))) or read_result(text)
    if not outcome or outcome.at_least:
        return None
    if not outcome.present:
        return Amount(outcome.loq or 0.0, outcome.unit)
    return Amount(outcome.level, outcome.unit) if outcome.level else None


@lru_cache(maxsize=16384)
def meaning(text: str) -> str:
    """The first row of lab_wordings.csv that holds the whole text, or else an empty string."""
    key = _key(text) if len(text) <= LONGEST else ""
    return next((name for name, keys in _WORDINGS.items() if key in keys), "")


@lru_cache(maxsize=16384)
def means(text: str, wanted: str) -> bool:
    """Whether the whole text is in this row of lab_wordings.csv."""
    return _key(text[:LONGEST]) in _WORDINGS[wanted]


def is_result(cell: str) -> bool:
    """Whether a cell could be a result: a number, or a word such as "ND", "trace" or "pass"."""
    return bool(cell and (read_result(cell) or meaning(cell) in ("doubt", "pass", "fail")))


def mentions_result(cell: str) -> bool:
    """Whether a cell holds a result's word among others, as "GII detected" and "presumptive" do."""
    named = (meaning(word) for word in words(cell[:LONGEST]) if len(word) > 2)
    return any(each in ("present", "absent", "doubt") for each in named) or meaning(cell) == "void"


def says_nothing(cell: str) -> bool:
    """Whether a cell beside a result is empty, a dash or the like of "n/a"."""
    return not cell.strip("-\u2013\u2014/.= ") or meaning(cell) == "nothing"


@lru_cache(maxsize=4096)
def is_non_detect(cell: str) -> bool:
    """Whether a cell says in words that nothing was found, whichever column it is in."""
    outcome = read_result(cell)
    worded = any(map(str.isalpha, cell)) and "".join(words(cell)) not in _PLAIN_NO
    return bool(outcome and not outcome.present and worded)


@lru_cache(maxsize=4096)
def names_absence(name: str) -> bool:
    """Whether a test's name states an absence, as "Absence of Salmonella" and "Gluten-free" do."""
    return any(len(x) > 2 and (means(x, "without") or is_non_detect(x)) for x in words(name))


def footnote_mark(text: str) -> str:
    """The mark after a level, such as "*". The power in "10³" and the unit "dm²" have none."""
    is_marked = text[-1] in "*#\u2020\u00b9\u00b2\u00b3" and not is_unit(text.split()[-1])
    return text[-1] if is_marked and not _POWER_AT_END.search(text) else ""


def is_yes_or_no(cell: str) -> bool:
    return "".join(words(cell)) in _PLAIN_YES | _PLAIN_NO - {"nil", "abs"}


@lru_cache(maxsize=16384)
def warning_in(cell: str) -> str:
    """What free text says against a result: "void" of any result, "doubt" of a number, or ""."""
    parts = words(cell[: 3 * LONGEST])
    phrases = [
        " ".join(parts[start : start + size])
        for size in range(1, 5)
        for start in range(len(parts) - size + 1)
    ]
    # Within a sentence, a short word such as "no" or "u" is no abbreviation.
    phrases = [x for x in phrases if len(x) > 3 or len(parts) == 1 or x in ("loq", "lod", "nd")]
    if any(meaning(phrase) == "void" for phrase in phrases):
        return "void"
    doubtful = (is_non_detect(x) or meaning(x) == "doubt" or _names_loq(x) for x in phrases)
    return "doubt" if is_non_detect(cell) or any(doubtful) else ""


@lru_cache(maxsize=65536)
def comparable(text: str) -> str:
    """A name or code in the form that survives saving again: "007" is "7", and case is dropped."""
    text = "".join(unicodedata.normalize("NFKC", text).casefold().split()).replace("\u03bc", "u")
    if whole := re.fullmatch(r"0*(\d+)(?:[.,]0)?", text):
        return whole[1]
    return text.replace(",", ".")


def _plain(text: str) -> str:
    text = _FOOTNOTE.sub("", _POWER.sub(r"^\g<0>", plain_numbers(Cell(text.strip()), ".")))
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_SAME_SIGNS).split())
    return re.sub(r"^([<> ]*)10\^", r"\g<1>1e", text.removeprefix("'"))


def _names_loq(text: str) -> bool:
    heading = read_heading(text)
    return heading.exact and heading.field in ("loq", "lod")


def _worded(text: str) -> Outcome | None:
    said = meaning(_PORTION.sub("", text))
    return Outcome(said == "present") if said in ("present", "absent") else None


def _figure(text: str) -> Outcome | None:
    if below := _BELOW.match(text):
        return _below(text[below.end() :].removesuffix(" u").strip())
    if text.startswith(">") and _names_loq(text[1:]) and not any(map(str.isdigit, text)):
        return Outcome(True) if "<" not in text else None
    match = _MEASURED.fullmatch(_ESTIMATED.sub("", _SPREAD.sub("", text)))
    if not match or (match["unit"] and not is_unit(match["unit"])):
        return None
    level, at_least = float(f"{match['number']}e{match['power'] or 0}"), bool(match["sign"])
    if level == 0:
        return Outcome(at_least)
    return Outcome(True, level, match["unit"].replace("\u03bc", "µ"), at_least=at_least)


def _below(limit: str) -> Outcome | None:
    """Read what follows "<": "0.01", "LOQ", "LOQ (0.01)" or "0.01 (LOQ)"."""
    if ">" in limit:
        return None
    figure, _, gloss = limit.partition("(")
    if (both := _WITH_FIGURE.fullmatch(limit)) and _names_loq(both["words"]):
        figure = both["figure"]
    elif _names_loq(limit):
        return Outcome(False)
    elif gloss and not _names_loq(gloss.rstrip(")")):
        return None
    measured = _figure(figure.strip())
    return measured and Outcome(False, unit=measured.unit, loq=measured.level or measured.loq)
