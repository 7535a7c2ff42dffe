"""Columns of ticks, or of yes and no, whose heading says what a tick means for the result."""

from collections.abc import Collection

from core.sources.lab.wordings import is_non_detect, is_yes_or_no, meaning, means

_TICKS = {"x": True, "1": True, "\u2713": True, "\u2714": True, "0": False}


def is_tick_column(heading: str, cells: Collection[str]) -> bool:
    """Whether a column such as "Below LOQ", "Deleted" or "Valid" holds only ticks."""
    return bool(cells) and _is_telling(heading) and all(_tick(x) is not None for x in cells)


def ticked_words(heading: str, cell: str) -> str:
    """What a cell says in words: "Below LOQ" for a tick under that heading, and "" for no tick.

    A cell of any other column is returned as it is.
    """
    if not _is_telling(heading) or (is_ticked := _tick(cell)) is None:
        return cell
    if means(heading.rstrip("? "), "valid"):
        return "" if is_ticked else "invalid"
    return heading.rstrip("? ") if is_ticked else ""


def _is_telling(heading: str) -> bool:
    name = heading.rstrip("? ")
    return is_non_detect(name) or means(name, "void") or means(name, "valid")


def _tick(cell: str) -> bool | None:
    return meaning(cell) == "present" if is_yes_or_no(cell) else _TICKS.get(cell.casefold())
