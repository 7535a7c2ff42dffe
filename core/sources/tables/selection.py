"""Decide which sheets and tables are read, and the role of each column."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.errors import InputError
from core.sources.tables.account import listed
from core.sources.tables.answers import Answers
from core.sources.tables.cells import Sheet, column_letter
from core.sources.tables.files import shorten
from core.sources.tables.headings import assign_roles, column_matches
from core.sources.tables.schema import Choices, Schema, heading_key
from core.sources.tables.table import Column, Table


def layout_of(tables: Sequence[Table], schema: Schema) -> str:
    """Return a digest of the kind of file and the tables' headings."""
    headers = {"|".join(heading_key(column.heading) for column in x.columns) for x in tables}
    return hashlib.sha256("\n".join([schema.kind, *sorted(headers)]).encode()).hexdigest()[:32]


def with_headings(schema: Schema, columns: Mapping[str, str]) -> Schema:
    """Return a schema that also recognises the headings of the columns that the user chose."""
    headings = {role: list(others) for role, others in schema.headings.items()}
    for heading, role in columns.items():
        if role and role not in headings:
            raise InputError(
                f"A column cannot be read as “{role}”, only as: {', '.join(headings)}."
            )
        if role and not schema.matches(heading).keys() & {role}:
            headings[role].append(heading)
    return replace(schema, headings=headings)


def find_column(table: Table, name: str) -> Column | None:
    """Return the column with this name, heading or letter."""
    key = heading_key(name)
    found = (
        [x for x in table.columns if x.name.casefold() == name.casefold()]
        or [x for x in table.columns if key and heading_key(x.heading) == key]
        or [x for x in table.columns if column_letter(x.at) == name]
    )
    if len(found) > 1:
        names = " or ".join(f"“{column.name}”" for column in found)
        raise InputError(f"More than one column is headed “{name}”: choose {names}.")
    return found[0] if found else None


def give_roles(table: Table, schema: Schema, chosen: Mapping[str, str]) -> None:
    """Set the role of each column. Columns with one heading all get its role, for now."""
    for name, role in chosen.items():
        if column := find_column(table, name):
            for other in table.columns_of(role) if role not in schema.repeated else ():
                other.role, other.chosen = "", False
            column.role, column.chosen = role, True
    taken = table.roles - set(schema.repeated)
    free = {column.at: column for column in table.columns if not column.chosen}
    matches = {
        at: {role: rank for role, rank in ranks.items() if role not in taken}
        for at, ranks in column_matches(table.columns, schema).items()
        if at in free
    }
    for role, positions in assign_roles(matches, schema).items():
        for at in positions:
            free[at].role = role
    is_list = not table.header and len(table.columns) == 1
    if is_list and schema.list_role:
        table.columns[0].use(schema.list_role)


def settle_repeats(table: Table, schema: Schema, answers: Answers) -> None:
    """Where several columns could have a role and their cells differ, ask which one does."""
    for role in sorted(table.roles - set(schema.repeated)):
        if len(columns := table.columns_of(role)) == 1:
            continue
        filled = [x for x in columns if any(cell.text for cell in table.cells(x))] or columns
        kept: str | None = filled[0].name
        if any(table.cells(column) != table.cells(filled[0]) for column in filled[1:]):
            heading = shorten(filled[0].heading)
            text = f"More than one column is headed “{heading}”. Which holds the {role}?"
            kept = answers.ask(f"{role} column", text, _column_options(table, filled))
        for column in columns:
            if column.name != (kept or filled[0].name):
                column.role = ""


def ask_for_required(table: Table, schema: Schema, answers: Answers) -> None:
    """Ask which columns hold the roles that a table lacks."""
    needed = min(schema.required, key=lambda roles: len(set(roles) - table.roles))
    for role in (role for role in schema.headings if role in needed and role not in table.roles):
        free = [column for column in table.columns if column.role not in needed]
        names = listed([f"“{column.name}”" for column in table.columns], 8)
        text = f"There is no column headed “{role}” among {names}. Which holds the {role}?"
        if name := answers.ask(f"{role} column", text, _column_options(table, free)):
            for column in (column for column in free if column.name == name):
                column.role, column.chosen = role, True


def choose_tables(
    tables: Sequence[Table], schema: Schema, choices: Choices, answers: Answers
) -> list[Table]:
    """Return the tables to read: all that fit the schema or, if none does, the likeliest one."""
    fitting = [table for table in tables if schema.fits(table.roles)]
    if not fitting:
        best = max(tables, key=lambda table: (len(table.roles), len(table.lines)))
        alike = [x for x in tables if _headings(x) == _headings(best)]
        for table in alike:
            ask_for_required(table, schema, answers)
        return alike
    if choices.sheets or len({table.sheet for table in fitting}) == 1:
        return fitting
    # A sheet of notes looks like a list with no heading, but for its entries.
    fitting = [table for table in fitting if table.header or _has_items(table, schema)] or fitting
    best = max(fitting, key=lambda table: (len(table.roles), _share_of_items(table, schema)))
    return [table for table in fitting if _belongs_with(table, best, schema, answers)]


def chosen_sheets(sheets: Sequence[Sheet], choices: Choices, name: str) -> list[Sheet]:
    """Return the sheets that the user named, or else all that are not hidden."""
    wanted = {each.casefold(): each for each in choices.sheets}
    for missing in wanted.keys() - {sheet.name.casefold() for sheet in sheets}:
        raise InputError(f"{name} has no sheet named “{wanted[missing]}”.")
    return [x for x in sheets if (x.name.casefold() in wanted if wanted else not x.hidden)]


def _belongs_with(table: Table, best: Table, schema: Schema, answers: Answers) -> bool:
    """A sheet of suppliers with a column "Name" fits too, so ask about other headings."""
    needed = {role for roles in schema.required for role in roles}
    keys = [{heading_key(c.heading) for c in x.columns if c.role in needed} for x in (table, best)]
    if table.sheet == best.sheet or keys[0] & keys[1] or _has_items(table, schema):
        return True
    if table.roles == best.roles and not schema.list_role:
        return True
    names = listed([f"“{column.name}”" for column in table.columns], 6)
    text = (
        f"The sheet “{shorten(table.sheet)}” has other headings ({names}) than "
        f"“{shorten(best.sheet)}”. Should it be read too?"
    )
    options = {"yes": "Read it", "no": "Leave it out"}
    return answers.ask(f"sheet {table.sheet}", text, options) == "yes"


def _has_items(table: Table, schema: Schema) -> bool:
    return _share_of_items(table, schema) > 1 / 3


def _share_of_items(table: Table, schema: Schema) -> float:
    column = table.column(schema.list_role) if schema.list_role else None
    sample = [line[column.at].text for line in table.lines[:30]] if column else []
    return sum(map(schema.is_item, sample)) / max(len(sample), 1)


def _headings(table: Table) -> list[str]:
    return [column.heading for column in table.columns]


def _column_options(table: Table, columns: Sequence[Column]) -> dict[str, str]:
    examples = {column.name: example(table, column) for column in columns}
    return {name: f"{name}: {text}" if text else name for name, text in examples.items()}


def example(table: Table, column: Column) -> str:
    """Return the first value of a column, shortened."""
    return shorten(next((x[column.at].text for x in table.lines if x[column.at].text), ""), 40)
