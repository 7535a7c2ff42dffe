"""The account of how a file was read, and the questions that its cells leave open."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Protocol

from core.errors import InputError


@dataclass(frozen=True, slots=True)
class Rejection:
    """A row that is left out, while the others go on."""

    row: int
    reason: str


@dataclass(frozen=True, slots=True)
class Question:
    key: str  # under which Choices.answers gives the answer
    text: str
    options: Mapping[str, str]  # each answer's label; empty if any text is an answer
    answer: str | None = None  # None while the question is open
    remembered: bool = False  # whether the answer was given for an earlier file


@dataclass(frozen=True, slots=True)
class ColumnAccount:
    name: str  # its heading, with its letter if that is needed to tell it from another
    role: str  # empty if it was not used
    example: str
    note: str = ""


@dataclass(frozen=True, slots=True)
class TableAccount:
    place: str  # such as "Sheet “Nuts”, rows 2-40"
    rows: int
    columns: tuple[ColumnAccount, ...]

    def sentence(self) -> str:
        alike = groupby((x for x in self.columns if x.role), lambda x: (x.role, x.note))
        used = [
            f"{role} from {listed([f'“{x.name}”' for x in columns], 30)}" + (note and f" ({note})")
            for (role, note), columns in alike
        ]
        unused = [
            f"“{x.name}”" + (f" ({x.note})" if x.note else "") for x in self.columns if not x.role
        ]
        read = f"{self.place}: {listed(used, 30) or 'no heading is recognised'}."
        return f"{read} Columns not used: {listed(unused, 30)}." if unused else read


@dataclass(frozen=True, slots=True)
class Account:
    """Which sheets, rows and columns of a file were read as what, and which were not used."""

    name: str = ""
    kind: str = ""
    layout: str = ""  # the same for files of one kind that have the same headings
    tables: tuple[TableAccount, ...] = ()
    sheets: Mapping[str, bool] = field(default_factory=dict)  # whether each was read
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    roles: tuple[str, ...] = ()  # that a column can be given
    has_numbers: bool = False
    has_dates: bool = False
    has_hidden_rows: bool = False
    to_remember: Mapping[str, str] = field(default_factory=dict)  # for the next such file

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.answer is None]

    def sentences(self) -> list[str]:
        """Return the account as text. Tables with the same columns are described together."""
        alike: dict[tuple[tuple[str, str, str], ...], list[TableAccount]] = {}
        for table in self.tables:
            alike.setdefault(tuple((x.name, x.role, x.note) for x in table.columns), []).append(
                table
            )
        tables = (
            TableAccount(listed([x.place for x in same], 8, "; "), 0, same[0].columns)
            for same in alike.values()
        )
        return [*(table.sentence() for table in tables), *self.notes]

    def remembered_answers(self) -> list[str]:
        return [
            f"{x.text} Answered for an earlier file: {x.options.get(x.answer or '', x.answer)}."
            for x in self.questions
            if x.remembered
        ]


class HasAccount(Protocol):
    """The result of reading a file."""

    @property
    def account(self) -> Account: ...


class OpenQuestionsError(InputError):
    """A file cannot be used until the user answers the open questions of its `account`."""

    def __init__(self, account: Account) -> None:
        texts = [question.text for question in account.open_questions]
        super().__init__(f"{account.name}: {listed(texts, 3, ' ')}")
        self.account = account


def listed(items: list[str], most: int, separator: str = ", ") -> str:
    """Join the first `most` items, and count the others."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more


def number_ranges(numbers: Iterable[int]) -> str:
    """Return "2-4, 7" for 2, 3, 4 and 7."""
    pairs = groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in pairs]
    return listed([f"{x[0]}-{x[-1]}" if len(x) > 1 else str(x[0]) for x in runs], 8)
