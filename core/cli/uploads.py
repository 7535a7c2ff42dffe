"""The options that say how to read a user's table, and printing the account of how it was read."""

import argparse
import shlex
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from core.errors import InputError
from core.sources.tables import Account, Choices, DecimalMark, OpenQuestionsError, Question
from core.sources.tables.account import HasAccount, listed

if TYPE_CHECKING:
    from core.workspace.database import Database

Result = TypeVar("Result", bound=HasAccount)

_MARKS: dict[str, DecimalMark] = {"point": ".", "comma": ","}
_MOST_QUESTIONS = 20


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `choices_of` reads."""
    add = parser.add_argument_group("how to read the table").add_argument
    add("--sheet", action="append", metavar="NAME", help="read only this sheet (repeatable)")
    add(
        "--column",
        action="append",
        type=_pair,
        metavar="ROLE=HEADING",
        help="read the column with this heading or letter as ROLE, or not at all with 'none'",
    )
    add("--header-row", type=int, metavar="N", help="the row with the headings, or 0 for none")
    add("--decimal", choices=list(_MARKS), help="the decimal mark in numbers such as 2.500")
    add("--dates", choices=["day-first", "month-first"], help="the order in dates such as 03/04/25")
    add("--skip-hidden-rows", action="store_true", help="leave out a workbook's hidden rows")
    add("--answer", action="append", type=_pair, metavar="KEY=VALUE", help="answer a question")
    add("--forget", action="store_true", help="ignore the choices made for earlier such files")


def choices_of(options: argparse.Namespace, database: "Database | None" = None) -> Choices:
    """Return the user's choices. With `database`, those remembered there apply too.

    A command's own options named like --origin-column count as --column.
    """
    own = [
        (key.removesuffix("_column"), x)
        for key, x in vars(options).items()
        if x and key.endswith("_column")
    ]
    pairs = [*own, *(options.column or ())]
    columns = {heading: "" if role == "none" else role for role, heading in pairs}
    if len(columns) < len(set(pairs)):
        raise InputError("One column cannot serve two purposes.")
    return Choices(
        tuple(options.sheet or ()),
        columns,
        _MARKS.get(options.decimal),
        options.dates,
        dict(options.answer or ()),
        options.header_row,
        options.skip_hidden_rows,
        None if options.forget else _recall(database),
    )


def read_file(
    options: argparse.Namespace,
    read: Callable[[Choices], Result],
    database: "Database | None" = None,
) -> Result:
    """Call `read` with the user's choices, and print its account to standard error.

    An open question becomes an InputError that names the option which answers it.
    """
    try:
        result = read(choices_of(options, database))
    except OpenQuestionsError as error:
        print_account(error.account)
        questions = [f"{x.text} {_how_to_answer(x)}" for x in error.account.open_questions]
        raise InputError(listed(questions, _MOST_QUESTIONS, "\n")) from error
    print_account(result.account)
    return result


def print_account(account: Account) -> None:
    lines = [*account.sentences(), *account.remembered_answers()]
    if lines:
        print(f"{account.name}:", *lines, sep="\n  ", file=sys.stderr)


def _recall(database: "Database | None") -> Callable[[str], Mapping[str, str]] | None:
    if database is None:
        return None
    from core.workspace.layouts.store import LayoutStore

    return LayoutStore(database).recall


def _how_to_answer(question: Question) -> str:
    topic = question.key.partition(" ")[0]
    if topic in ("decimal", "dates") and question.options:
        return f"Add {' or '.join(f'--{topic} {value}' for value in question.options)}."
    values = list(question.options) or ["..."]
    if len(values) > 3:
        example = shlex.quote(f"{question.key}={values[0]}")
        return f"Add --answer {example}, or another of: {listed(values[1:], 20)}."
    spelt = (f"--answer {shlex.quote(f'{question.key}={value}')}" for value in values)
    return f"Add {' or '.join(spelt)}."


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it with an equals sign, as in origin=Land")
    return key.strip(), value.strip()
