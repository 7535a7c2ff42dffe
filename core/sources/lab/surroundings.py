"""Go through a file's tables, and gather what is stated around each about its samples."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.sources.lab.analytes import analyte_key, is_common_analyte
from core.sources.lab.columns import Layout, find_layout
from core.sources.lab.facts import (
    LISTED_LIMIT,
    TITLE,
    Facts,
    facts_of,
    heads_other_figures,
    is_food,
    is_label_line,
    line_pairs,
    restated,
    text_facts,
)
from core.sources.lab.headings import SAMPLE_FIELDS, field_of, is_unit, split_unit
from core.sources.lab.wordings import comparable, means, warning_in
from core.sources.tables import Line, Reading, Table, plain_numbers, shorten, tidy


@dataclass(slots=True)
class LabTables:
    tables: list[tuple[Layout, Facts]] = field(default_factory=list)  # those that hold results
    samples: dict[str, Facts] = field(default_factory=dict)  # from a list of samples, by number
    # From a list of limits, by analyte and food. The food is empty if the list names none.
    limits: dict[tuple[str, str], str] = field(default_factory=dict)

    def listed_facts(self, facts: Facts) -> Facts:
        """What the lists of samples and of limits say of a result with these facts."""
        number = facts.get("reference") or facts.get("sample", "")
        listed = self.samples.get(comparable(number), {}) if self.samples else {}
        if self.limits:
            analyte = analyte_key(facts.get("substance", ""))
            food = comparable((listed | facts).get("food", ""))
            limit = self.limits.get((analyte, food)) or self.limits.get((analyte, ""), "")
            return listed | {LISTED_LIMIT: limit}
        return listed

    @property
    def dates(self) -> list[str]:
        """The dates that are stated outside the columns of the tables of results."""
        across = (x.facts for layout, _ in self.tables for x in layout.measures)
        stated = (*(facts for _, facts in self.tables), *across, *self.samples.values())
        return [facts["date"] for facts in stated if "date" in facts]


def find_lab_tables(reading: Reading) -> LabTables:
    """Facts hold for the tables below them on their sheet. A cover sheet's hold for all sheets."""
    found = LabTables()
    facts: Facts = {}
    cover: Facts = {}
    previous: Table | None = None
    above: list[Line] = []
    has_results = False
    for table in reading.tables:
        if previous and table.source is not previous.source:
            cover = cover if has_results else cover | facts
            facts, previous, has_results = {}, None, False
        if not (previous and _is_beside(table, previous)):
            above = list(_lines_above(table, previous))
        stated = _facts_above(table, above)
        facts, previous = restated(facts, stated), table
        if not table.transposed and all(map(is_label_line, table.lines)):
            facts = restated(facts, _labelled_lines(table))
            continue
        if title := _title_for_food(
            table, cover | facts, is_first=not has_results or "food" in stated
        ):
            facts = restated(facts, {TITLE: title})
        around = text_facts(table.footers) | _title_for_substance(table) | cover
        around |= text_facts(table.titles) | facts
        if code := table.stated_above("code"):
            around.setdefault("code", tidy(code.value.text))
        layout = find_layout(reading, table, around)
        if layout.measures and not _holds_results(reading, table, above):
            continue
        if layout.measures:
            has_results = True
            found.tables.append((layout, around))
        elif "substance" in layout.columns:
            found.limits |= _list_of_limits(reading, layout)
        else:
            facts = restated(facts, _list_of_samples(layout, found.samples))
    return found


def _is_beside(table: Table, other: Table) -> bool:
    return [x.number for x in table.header] == [x.number for x in other.header] and (
        table.columns[0].at > other.columns[-1].at
    )


def _facts_above(table: Table, lines: list[Line]) -> Facts:
    """Where a line gives one label twice, it is over two tables, and each has its own part."""
    start, stop = table.columns[0].at, table.columns[-1].at + 1
    pairs = []
    for line in lines:
        found = line_pairs(line)
        if len(dict(found)) < len(found):
            found = line_pairs(Line(line.number, line.cells[start:stop]))
        pairs += found
    return facts_of(pairs)


def _lines_above(table: Table, previous: Table | None) -> Iterator[Line]:
    """The sheet's lines between the previous table and this one's results, without its header."""
    if table.transposed or (previous and previous.transposed):
        return
    lines = table.source.lines
    end = (previous.lines or previous.header)[-1].number if previous else 0
    headers = {line.number for line in table.header}
    for at in range(bisect(lines, end, key=lambda line: line.number), len(lines)):
        if lines[at].number >= (table.lines or table.header)[0].number:
            break
        if lines[at].number not in headers:
            yield lines[at]


def _labelled_lines(table: Table) -> Facts:
    """Read a would-be table that only holds lines such as "Product", "turmeric"."""
    for column in table.columns:
        column.use("", "the table holds no results")
    return facts_of(pair for line in (*table.header, *table.lines) for pair in line_pairs(line))


def _holds_results(reading: Reading, table: Table, above: list[Line]) -> bool:
    """Ask about a table whose title or sheet speaks of limits or controls, if there are others."""
    controls = (line.text() for line in above[-1:] if warning_in(line.text()) == "void")
    names = (*table.titles[-1:], *controls, table.sheet) if len(reading.tables) > 1 else ()
    if not (title := shorten(next(filter(heads_other_figures, names), ""))):
        return True
    text = f"Does the table “{title}” hold the results of samples?"
    options = {"yes": "Yes, read them", "no": "No, leave it out"}
    if reading.ask(f"table {title}", text, options) == "yes":
        return True
    for column in table.columns:
        column.use("", "the table holds no results")
    return False


def _list_of_limits(reading: Reading, layout: Layout) -> dict[tuple[str, str], str]:
    """The limits in a table of substances without results. Two for one pair are joined by "or"."""
    table, columns = layout.table, dict(layout.columns)
    named = [(field_of(x.heading), x) for x in table.columns]
    columns |= {name: x for name, x in named if name in ("limit", "unit")}
    if [name for name, _ in named].count("limit") != 1:
        return {}
    for name in columns.keys() & {"substance", "food", "limit", "unit"}:
        columns[name].use(name, "for the results of the same substance")
    mark = reading.decimal_mark(table, columns["limit"])
    limits: dict[tuple[str, str], str] = {}
    for line in table.lines:
        cells = {name: tidy(line[column.at].text) for name, column in columns.items()}
        substance, unit = split_unit(cells["substance"])
        unit = cells.get("unit") or layout.units[columns["limit"]] or unit
        limit = plain_numbers(line[columns["limit"].at], mark)
        limit = f"{limit} {unit}" if limit[-1:].isdigit() and is_unit(unit) else limit
        key = analyte_key(substance), comparable(cells.get("food", ""))
        limits[key] = limit if limits.get(key, limit) == limit else f"{limits[key]} or {limit}"
    return limits


def _list_of_samples(layout: Layout, samples: dict[str, Facts]) -> Facts:
    """Add a table without results to `samples`. Returns its facts if it has only one row."""
    columns = {name: x for name, x in layout.columns.items() if name in SAMPLE_FIELDS}
    for name, column in columns.items():
        column.use(name, "for the results of the same sample")
    rows = [
        {name: text for name, x in columns.items() if (text := tidy(line[x.at].text))}
        for line in layout.table.lines
    ]
    for row in rows:
        if number := comparable(row.get("reference") or row.get("sample", "")):
            # A number that is listed twice, with different descriptions, describes nothing.
            samples[number] = row if samples.get(number, row) == row else {}
    return rows[0] if len(rows) == 1 else {}


def _title_for_food(table: Table, facts: Facts, *, is_first: bool) -> str:
    """The title or sheet name that may name the food of a table without a column for it."""
    titles = [x for x in table.titles if not means(x, "group") and len(x) < 100]
    foods = list(filter(is_food, titles))
    if "food" in table.roles:
        return ""
    if "food" in facts:
        return "" if is_first or not foods else foods[-1]
    if foods or (is_first and is_food(table.sheet)):
        return foods[-1] if foods else table.sheet
    return ", ".join(filter(None, [*titles[-1:], table.sheet])) if titles or is_first else ""


def _title_for_substance(table: Table) -> Facts:
    names = () if "substance" in table.roles else (*reversed(table.titles), table.sheet)
    name = next((x for x in names if len(x) < 30 and is_common_analyte(x)), "")
    return {"substance": name} if name else {}
