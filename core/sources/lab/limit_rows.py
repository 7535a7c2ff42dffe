"""Rows that give the limits, LOQs, units or verdicts of the results in other rows."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from core.sources.lab.columns import Layout
from core.sources.lab.headings import has_limit_word, is_unit, row_label, split_unit
from core.sources.lab.measures import Measure
from core.sources.lab.wordings import comparable, is_result, means
from core.sources.tables import Cell, Line, Reading

_SCOPE_FIELDS = ("substance", "food", "sample", "reference", "code", "lot")
_LABEL_FIELDS = (*_SCOPE_FIELDS, "date")

Scope = tuple[tuple[str, str], ...]
"""The fields and values that a result must have for a row to apply to it."""


class _LimitRow(NamedTuple):
    line: Line
    unit: str  # that its label gives, as in "LOQ (mg/kg)"


class LimitRows:
    """A row applies to the results that share the food, sample or substance that it names.

    Of several alike, the nearest above a result applies, or the nearest below if the table puts
    such rows under its results.
    """

    def __init__(self, reading: Reading, layout: Layout) -> None:
        self._layout = layout
        self.kinds: dict[Line, str] = {}  # the field that each such row gives
        self.result_labels: dict[Line, str] = {}  # rows labelled "Result", and under which field
        self._rows: dict[str, dict[Scope, list[_LimitRow]]] = defaultdict(dict)
        labels = self._find_labels()
        self._first_result = next((x.number for x in layout.table.lines if x not in labels), 0)
        for line, scope in self._scopes(labels) if labels else ():
            row = _LimitRow(line, row_label(labels[line]).unit)
            self._rows[self.kinds[line]].setdefault(scope, []).append(row)
        for rows in self._rows.get("limit", {}).values():
            if len(names := {labels[row.line]: labels[row.line] for row in rows}) > 1:
                text = "Several rows hold limits for the same results. Which applies?"
                chosen = reading.ask("limit row", text, names) or labels[rows[0].line]
                self.kinds |= {x.line: "unused" for x in rows if labels[x.line] != chosen}
                rows[:] = [row for row in rows if labels[row.line] == chosen]
        self._shapes = {
            kind: sorted({tuple(x for x, _ in scope) for scope in rows}, key=len, reverse=True)
            for kind, rows in self._rows.items()
        }

    def cells_for(
        self, line: Line, measure: Measure, facts: Mapping[str, str]
    ) -> tuple[dict[str, Cell], dict[str, str]]:
        """The cells that such rows hold for one result, and their labels' units, both by field."""
        cells, units = {}, {}
        for kind, shapes in self._shapes.items():
            scopes = (tuple((x, _key(facts.get(x, ""))) for x in shape) for shape in shapes)
            if kind != "unused" and (
                rows := next(filter(None, map(self._rows[kind].get, scopes)), None)
            ):
                after = bisect(rows, line.number, key=lambda row: row.line.number)
                below = rows[0].line.number > self._first_result
                row = rows[min(after, len(rows) - 1) if below else max(after - 1, 0)]
                if (cell := row.line[measure.value.at]).text:
                    cells[kind], units[kind] = cell, row.unit
        return cells, units

    def _scopes(self, labels: Mapping[Line, str]) -> Iterator[tuple[Line, Scope]]:
        layout, lines = self._layout, self._layout.table.lines
        columns = {x: layout.columns[x].at for x in _SCOPE_FIELDS if x in layout.columns}
        results = [line for line in lines if line not in labels]
        seen = {x: {_key(line[at].text) for line in results} for x, at in columns.items()}
        counts = Counter(self.kinds.values())
        last: Scope = ()  # of the row of results above
        for line in lines:
            texts = {x: line[at].text for x, at in columns.items() if line[at].text}
            if line not in labels:
                label = self.result_labels.get(line)
                last = tuple((x, _key(text)) for x, text in texts.items() if x != label)
                continue
            # In the only row of its kind, other text is a remark, such as the name of a law.
            is_only, scope = counts[self.kinds[line]] == 1, []
            for name, text in texts.items():
                is_label = text == labels[line]
                value = _key(row_label(text).subject if is_label else text)
                if value and (value in seen[name] or not (is_only or is_label)):
                    scope.append((name, value))
            # Under "S1, Result", a row "LOQ" with the sample left empty is about S1.
            yield line, tuple(scope) or (last if self.result_labels and not is_only else ())

    def _find_labels(self) -> dict[Line, str]:
        """Fill `kinds` and `result_labels`, and return the label of each line in `kinds`."""
        layout, lines = self._layout, self._layout.table.lines
        fields = {x.at: name for name, x in layout.columns.items() if name in _LABEL_FIELDS}
        # In a long table, "LOQ" under "Result type" qualifies its own row's result.
        first = layout.measures[0].value.at if len(layout.measures) > 1 or layout.is_wide else 0
        others = [x.at for x in layout.table.columns if x.role in ("", "status") and x.at < first]
        labels, has_summary = {}, False
        for at in (*fields, *others):
            texts = {line[at].text for line in lines}
            has_summary |= any(x[-1:].isalpha() and means(x, "summary") for x in texts)
            found = {text: kind for text in texts if (kind := row_label(text).field)}
            for line in (line for line in lines if line[at].text in found) if found else ():
                kind = found[line[at].text]
                # Beside a sample's name, "ML" in an unknown column may be an analyst's initials.
                is_named = any(line[each].text for each in fields)
                is_sure = "result" in found.values() or has_limit_word(line[at].text)
                if at not in fields and is_named and not is_sure:
                    continue
                if kind == "result":
                    self.result_labels[line] = fields.get(at, "label")
                elif any(line[each.value.at].text for each in layout.measures):
                    self.kinds[line], labels[line] = kind, line[at].text
        for line, label in labels.items() if has_summary else ():
            if comparable(label).strip(".") in ("max", "maximum"):  # beside "Mean", it is no limit
                self.kinds[line] = "unused"
        for line in lines[:3]:
            values = [line[each.value.at].text for each in layout.measures]
            if line not in labels and any(map(is_unit, values)) and not any(map(is_result, values)):
                self.kinds[line], labels[line] = "unit", ""
        return labels


def _key(text: str) -> str:
    return comparable(split_unit(text)[0])
