"""The options and the output that every question shares."""

import argparse
import datetime
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from core.cli.uploads import add_reading_options, read_file
from core.errors import InputError
from core.files import written_whole
from core.sources import batches
from core.sources.tables import Row, read_bytes, read_text
from core.vocabulary.query import Query

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Json = dict[str, Any]
Asked = TypeVar("Asked")
Answer = TypeVar("Answer")
Item = TypeVar("Item")


def add_output_options(parser: argparse.ArgumentParser, batch_columns: str | None = None) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object an answer")
    parser.add_argument(
        "--top", type=count, default=10, metavar="N", help="list length (default 10, 0 for all)"
    )
    if batch_columns:
        parser.add_argument(
            "--batch", type=Path, metavar="FILE", help=f"a table with {batch_columns}"
        )
        add_reading_options(parser)


def add_query_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", default="", help="a name, E number or CAS number")
    parser.add_argument("--text", type=Path, metavar="FILE", help="a file that describes it")


def query_of(options: argparse.Namespace) -> Query:
    return Query.checked(options.name, read_text(options.text) if options.text else "")


def query_of_cells(cells: Mapping[str, str]) -> Query:
    return Query.checked(cells.get("name", ""), cells.get("text", ""))


def query_rows(options: argparse.Namespace) -> Sequence[Row]:
    if options.name or options.text:
        raise InputError("Give either one substance or --batch, not both.")
    return batch_rows(options, {"name": batches.NAME, "text": batches.TEXT})


def batch_rows(options: argparse.Namespace, headings: Mapping[str, Sequence[str]]) -> Sequence[Row]:
    """Read the file of --batch, and print its account. `headings` are each role's other names."""
    data, name = read_bytes(options.batch), options.batch.name
    return read_file(
        options, lambda choices: batches.read_batch(data, name, headings, choices)
    ).rows


def first(items: Sequence[Item], top: int) -> Sequence[Item]:
    return items[: top or None]


def print_batch(
    rows: Sequence[Row],
    read: Callable[[Mapping[str, str]], Asked],
    answer_all: Callable[[list[Asked]], Iterable[Answer]],
    show: Callable[[Answer], None],
    *,
    as_json: bool,
) -> None:
    """One answer a row, in order. A bad row prints its error in its place."""
    asked: list[Asked] = []
    faults: dict[int, str] = {}
    for row in rows:
        try:
            if row.fault:
                raise InputError(row.fault)
            asked.append(read(row.cells))
        except InputError as error:
            faults[row.number] = str(error)
    answers: Iterator[Answer] = iter(answer_all(asked))
    for row in rows:
        if row.number not in faults:
            show(next(answers))
        elif as_json:
            query = (row.cells.get("name") or row.cells.get("text", ""))[:200]
            fault = {"status": "error", "row": row.number, "error": faults[row.number]}
            print_json({"query": query, **fault})
        else:
            print(f"{row.place}: {faults[row.number]}\n")
    if faults:
        print(f"{len(faults)} of {len(rows)} rows could not be answered.", file=sys.stderr)


def print_json(answer: Json) -> None:
    print(json.dumps(answer))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column is text, and the others are set to the right."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *cells in lines:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print("  ".join(["", name.ljust(widths[0]), *padded]))
    print()


def write_file(path: Path, data: bytes) -> None:
    try:
        with written_whole(path) as partial:
            partial.write_bytes(data)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number, 0 or more")
    return int(text)


def day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError("write the day as 2025-04-30") from error
