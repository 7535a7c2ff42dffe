"""Read the model-written tables, and correct the transcriptions of the law."""

from pathlib import Path

from core.models.limits.scopes import ScopeRow
from core.sources.limits.published import Row, read_published
from core.vocabulary.names import read_rows

_FOLDER = Path(__file__).parents[1] / "tables"


def table_rows(name: str) -> list[list[str]]:
    return read_rows(_FOLDER / f"{name}.txt")


def scope_rows(name: str) -> list[ScopeRow]:
    """The rows of a table of scopes. Several names in a row are joined by "; "."""
    return [
        ScopeRow(each, expression, "".join(rest[:1]), rest[1:] == ["special"])
        for names, expression, *rest in table_rows(name)
        for each in (names.split("; ") if name == "us_scopes" else [names])
    ]


def corrected(data: Path, table: str) -> list[Row]:
    """A published table after tables/corrections.txt, which must find each row that it names."""
    rows = read_published(data, table)
    for name, action, where, changes, _citation in table_rows("corrections"):
        if name != table:
            continue
        wanted, new = _cells(where), _cells(changes)
        if not (found := [row for row in rows if wanted.items() <= row.items()]):
            raise ValueError(f"The table of {table} has no row with {where} to correct.")
        for row in found:
            if action == "copy":
                rows.append(row | new)
            elif action == "append":
                row.update({key: f"{row[key]} {text}".strip() for key, text in new.items()})
            else:
                row.update(new)
    return rows


def _cells(text: str) -> Row:
    return dict(cell.split("=", 1) for cell in text.split(" & "))
