"""What a sheet states about its samples outside a table's rows, as a certificate does."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache

from core.sources.lab.headings import SAMPLE_FIELDS, field_of, has_limit_word, is_unit, read_heading
from core.sources.lab.wordings import is_result, warning_in
from core.sources.tables import Column, Line, Table, tidy
from core.vocabulary.foods import resolve_food

Facts = dict[str, str]
"""Values by field, in the order in which they were stated."""

TITLE = "title"  # the field of a heading that may name the food, though no label says so
SECTION = "section"  # the field of a heading that puts the figures below it in doubt
LISTED_LIMIT = "listed limit"  # the field of a limit from a list of limits in the same file

_FIELDS = (*SAMPLE_FIELDS, "substance", "unit", "loq", "limit")
_MOST_LABELLED_LINES = 15


@lru_cache(maxsize=4096)
def is_food(text: str) -> bool:
    return 0 < len(text) < 100 and resolve_food(text) is not None


def heads_other_figures(title: str) -> bool:
    """Whether a title may stand over limits or quality controls, and not over results."""
    if any(field_of(word) == "result" for word in title.split()[:12]):
        return False
    return has_limit_word(title) or title.casefold() == "qc" or warning_in(title) == "void"


def facts_of(pairs: Iterable[tuple[str, str]]) -> Facts:
    """The value of each field that a label names. Of two labels, the likelier one counts."""
    facts: Facts = {}
    ranks: dict[str, int] = {}
    for label, value in pairs:
        name = field_of(label)
        if name in _FIELDS and value and read_heading(label).rank <= ranks.get(name, 9999):
            facts[name], ranks[name] = tidy(value), read_heading(label).rank
    return facts


def restated(earlier: Facts, new: Facts) -> Facts:
    """A field that is stated anew ends its earlier value, and whatever was stated after that.

    So a new lot keeps the product above it, and a new product does not keep the last one's lot.
    """
    kept: Facts = {}
    for name, value in earlier.items():
        if name in new:
            break
        if not (name in ("lot", "reference", "code") and "food" in new and "food" in earlier):
            kept[name] = value
    return kept | new


def line_pairs(line: Line) -> list[tuple[str, str]]:
    """Read a line such as "Product: turmeric", "Lot A17" or "Product", "turmeric", "Lot", "A17"."""
    texts = [line[at].text for at in line.filled() if line[at].text != ":"]
    pairs = []
    while texts:
        text = texts.pop(0)
        label, colon, value = map(str.strip, text.partition(":"))
        if value:
            pairs += _inline_pairs(text)
        elif field_of(label) and texts and not texts[0].endswith(":"):
            if not colon and field_of(texts[0]) and not is_result(texts[0]):
                return []  # two headings side by side
            pairs.append((label, texts.pop(0)))
        elif not (pairs or colon or texts):
            label, _, value = text.rpartition(" ")
            if field_of(label) in ("lot", "reference", "sample") and any(map(str.isdigit, value)):
                pairs.append((label, value))
    return pairs


def text_facts(texts: Iterable[str]) -> Facts:
    """Read titles or footers for a unit, as in "All results in mg/kg", and for labelled values."""
    facts: Facts = {}
    for text in texts:
        facts |= facts_of(_inline_pairs(text[:300]))
        units = [x for word in text[:300].split() if is_unit(x := word.strip("()[].,;:"))]
        if len(units) != 1 or units == ["%"]:
            continue
        before = text.split(units[0])[0]
        if re.search(r"(?i)\blog ?(?:10)?\W*$", before):
            facts.setdefault("unit", f"log {units[0]}")
        elif not any(map(str.isdigit, before[-3:])):
            facts.setdefault("unit", units[0])
    return facts


def is_label_line(line: Line) -> bool:
    """Whether a line starts with a label such as "Product" or "Lot"."""
    return field_of(line[line.filled()[0]].text) in SAMPLE_FIELDS


def column_facts(table: Table, columns: Sequence[Column]) -> dict[Column, Facts]:
    """For a transposed table, what lines such as "Lot", "A17", "B4" say of each sample's column.

    They lie just above the header or anywhere below it. A value holds up to the next one.
    """
    if not table.header or table.transposed:
        return {}
    end = bisect(table.source.lines, table.header[0].number - 1, key=lambda line: line.number)
    lines = [line for line in table.lines[: 10 * _MOST_LABELLED_LINES] if is_label_line(line)]
    for line in reversed(table.source.lines[max(end - _MOST_LABELLED_LINES, 0) : end]):
        if not is_label_line(line) and any(is_result(line[x.at].text) for x in columns):
            break
        lines += [line] if is_label_line(line) else []
    found: dict[Column, Facts] = {}
    for line in lines:
        label, *others = line.filled()
        is_pairs = any(field_of(line[at].text) or ":" in line[at].text[-1:] for at in others)
        if is_pairs or len(others) < 2:
            continue
        for column, previous in zip(columns, [None, *columns], strict=False):
            span = range(column.at, previous.at if previous else label, -1)
            value = next((line[at].text for at in span if line[at].text), "")
            found.setdefault(column, {}).setdefault(field_of(line[label].text), tidy(value))
    return found


def _inline_pairs(text: str) -> list[tuple[str, str]]:
    """Split "Product: turmeric, Lot: A17" at its labels."""
    pairs: list[tuple[str, str]] = []
    label, *pieces = text.split(":")
    for at, piece in enumerate(pieces):
        parts, size = piece.split(), 0
        if at + 1 < len(pieces):  # its last words are the next label
            size = next(
                (n for n in (4, 3, 2) if field_of(" ".join(parts[-n:])) and n < len(parts)), 1
            )
        pairs.append((label.strip(), " ".join(parts[: len(parts) - size]).strip(" ,;|-")))
        label = " ".join(parts[len(parts) - size :])
    return pairs
