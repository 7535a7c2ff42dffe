"""What the notes above and below a table say that its results mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.sources.lab.wordings import (
    is_non_detect,
    meaning,
    means,
    read_result,
    warning_in,
)
from core.sources.tables import Reading, Table, shorten
from core.vocabulary.tables import words

_LONGEST = 600  # characters of a note that are read
_CLAUSE = re.compile(r"[;|]|(?<=\w\w)\. +|, +(?=\S+ ?[=:])|  +|(?<=\w\w) (?=\S+ ?=)")
_DEFINITION = re.compile(r"(?P<symbols>.{1,30}?) ?(?:=|: | means | indicates | denotes )(?P<as>.+)")
_OF_RESULTS = re.compile(
    r"(?i)\b(?:results?|values?|figures?|numbers?|counts?|levels?|\w*werte?)\b"
)
_SHOWS_SIGN = re.compile(r"(?i)<|\bn\.? ?[dn]\b")
_BASES = {
    "dry matter": re.compile(r"(?i)\bdry (?:matter|weight|basis)|trockenmasse|matière sèche"),
    "fat": re.compile(r"(?i)\b(?:fat|lipid) (?:basis|weight)|\b(?:on|in) (?:the )?fat\b"),
}
_SCALE = re.compile(r"(?i)(?<=\s)[x\u00d7] ?1[,.]?0[\d^\u00b2\u00b3]*|in (?:thousands|millions)")
_ABSENT, _UNTESTED = "not detected", "not tested"


@dataclass(slots=True)
class Legend:
    wordings: dict[str, str] = field(default_factory=dict)  # to read in place of each symbol
    basis: str = ""  # "dry matter", "fat" or a scale, if the user said that every level is on it
    doubts_levels: bool = False  # the user said that some numbers may be no finds

    def read(self, cell: str) -> str:
        return self.wordings.get(_key(cell), cell) if self.wordings else cell


def read_legend(reading: Reading, table: Table, results: set[str]) -> Legend:
    """Read notes such as "- = below the LOQ", and ask about any that redefines the numbers.

    `results` holds the distinct cells of results, since only their symbols matter.
    """
    legend, used = Legend(), set(map(_key, results))
    same_sheet = [each for each in reading.tables if each.source is table.source]
    above = (f"{each.key}: {each.value.text}" for each in table.properties if not each.role)
    for note in (*table.titles, *above, *same_sheet[-1].footers):
        for clause in filter(None, (x.strip(" .") for x in _CLAUSE.split(note[:_LONGEST]))):
            defined = dict(_definitions(clause))
            for symbol in (each for each in defined if _key(each) in used):
                if wording := _wording(symbol, defined[symbol]):
                    legend.wordings[_key(symbol)] = wording
                    reading.note(f"“{symbol}” is read as a note defines it: {defined[symbol]}.")
            if not any(_key(each) in used for each in defined) and _OF_RESULTS.search(clause):
                _ask_about(reading, clause, legend, is_definition=bool(defined))
    return legend


def _definitions(clause: str) -> Iterator[tuple[str, str]]:
    """Yield each symbol of "Key: blank or n/a = not tested" with its meaning."""
    if "=" in clause:
        clause = re.sub(r"^\w{3,}: ", "", clause)
    if defined := _DEFINITION.fullmatch(clause):
        for symbol in re.split(r" or |, | / ", defined["symbols"]):
            yield symbol.strip(" \"'“”\u2018\u2019"), defined["as"].strip()


def _wording(symbol: str, definition: str) -> str:
    """The words to read for a symbol, or an empty string if the note confirms the usual ones.

    A definition that is not understood is returned with its symbol, and so is asked about.
    """
    usual, parts = read_result(symbol), words(definition)
    phrases = [" ".join(parts[at : at + size]) for size in (2, 3) for at in range(len(parts))]
    is_hedged = "but" in parts or any(meaning(x) == "doubt" for x in parts if len(x) > 3)
    if means(definition, "untested") or any(means(x, "untested") for x in phrases):
        return _UNTESTED
    if not is_hedged and (any(map(is_non_detect, [definition, *phrases])) or _is_below(definition)):
        return "" if usual and not usual.present else _ABSENT
    if meaning(definition) in ("present", "absent"):
        return "" if usual and usual == read_result(definition) else definition
    is_plain = usual and not is_hedged and warning_in(definition) != "void"
    return "" if is_plain else f"{symbol} = {definition}"


def _is_below(definition: str) -> bool:
    """Whether it says "below the limit of quantification" or the like, with anything after."""
    parts = definition.split()
    return any(is_non_detect(" ".join(parts[:size])) for size in range(1, min(len(parts), 8) + 1))


def _ask_about(reading: Reading, clause: str, legend: Legend, *, is_definition: bool) -> None:
    key, quoted = f"note {shorten(clause)}", f"A note says “{clause[:200]}”."
    scale = found[0] if (found := _SCALE.search(clause)) else ""
    if basis := next((name for name, said in _BASES.items() if said.search(clause)), scale):
        options = {
            "yes": f"Yes, add “{basis}” to every unit",
            "no": "No, read the units as they stand",
        }
        if reading.ask(key, f"{quoted} Does it hold for every level?", options) == "yes":
            legend.basis = basis
    elif warning_in(clause) == "doubt" and not (is_definition or _SHOWS_SIGN.search(clause)):
        options = {"yes": "Yes, every number is a find", "no": "No, ask me about each level"}
        if reading.ask(key, f"{quoted} Is every number in the table a find?", options) == "no":
            legend.doubts_levels = True


def _key(cell: str) -> str:
    """The same for "n.d." and "ND", and for every kind of dash."""
    return re.sub(r"[. ]", "", re.sub("[\u2013\u2014]", "-", cell.casefold())) or cell
