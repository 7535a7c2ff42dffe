"""What a caller expects of a file, and what its user has chosen."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from core.sources.tables.dates import Order
from core.sources.tables.files import MAX_ROWS
from core.sources.tables.numbers import DecimalMark
from core.vocabulary.tables import entries, phrase_key, read_table

_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # as in "Origin (optional)"
_NUMBERING = re.compile(r"(?<=\D)\d{1,3}$")
_LONGEST_HEADING = 100


@dataclass(frozen=True)
class Schema:
    """The columns of one kind of file. A role is what a column is read as, such as "origin"."""

    kind: str
    headings: Mapping[str, Sequence[str]]
    """For each role, the headings that it has besides its own name, likeliest first."""
    required: Sequence[Collection[str]]
    """A table is read if it has all the roles of any one of these sets."""
    numbers: Collection[str] = ()
    dates: Collection[str] = ()
    repeated: Collection[str] = ()
    """Roles that may have several columns, with repeated or numbered headings."""
    row_labels: Collection[str] = ()
    """Roles whose headings may label a row of an ordinary table, such as a row of units."""
    list_role: str = ""
    """The role of a single column with no heading. Empty if such a list is not accepted."""
    is_item: Callable[[str], bool] = lambda _: False
    """Whether a text is surely data, such as an entry of such a list, and no title or heading."""
    max_rows: int = MAX_ROWS

    def fits(self, roles: Collection[str]) -> bool:
        return any(all(role in roles for role in needed) for needed in self.required)

    def matches(self, heading: str) -> Mapping[str, int]:
        """Return the roles that a heading may have, each with its rank: 0 is the likeliest."""
        if not heading or len(heading) > _LONGEST_HEADING:
            return {}
        whole, key = _keys(heading)
        if found := self._ranks.get(whole) or self._ranks.get(key):
            return found
        numbered = self._ranks.get(_NUMBERING.sub("", key), {})
        return {role: rank for role, rank in numbered.items() if role in self.repeated}

    @cached_property
    def _ranks(self) -> dict[str, dict[str, int]]:
        ranks: dict[str, dict[str, int]] = {}
        for role, others in self.headings.items():
            # A role's own name comes first, unless the caller has given it another place.
            for rank, heading in enumerate(others if role in others else (role, *others)):
                if key := phrase_key(heading):
                    ranks.setdefault(key, {}).setdefault(role, rank)
        return ranks


@dataclass(frozen=True, slots=True)
class Choices:
    """How the user wants a file to be read. Whatever is left unset is found from the file."""

    sheets: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    """The role of a column, by its heading or letter. An empty role leaves the column unused."""
    decimal: DecimalMark | None = None
    dates: Order | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    """Answers to questions, by their keys."""
    header_row: int | None = None
    """The number of the row with the headings, or 0 if there is none."""
    skip_hidden_rows: bool = False
    recall: Callable[[str], Mapping[str, str]] | None = field(default=None, compare=False)
    """Returns the answers that were remembered for a layout."""

    def for_second_file(self) -> "Choices":
        """Return the choices without those that name one file's sheets, rows and columns."""
        return replace(self, sheets=(), columns={}, header_row=None)


def heading_key(heading: str) -> str:
    """Return the form in which headings match: `Raw_Materials (optional)` is `raw material`."""
    return _keys(heading[:_LONGEST_HEADING])[1]


def load_headings(name: str, beside: str) -> dict[str, list[str]]:
    """Read a CSV file of headings with a column a language. A role's later rows are less likely."""
    headings: dict[str, list[str]] = {}
    for row in read_table(name, beside):
        role = row.pop("role")
        headings.setdefault(role, []).extend(x for cell in row.values() for x in entries(cell))
    return headings


@lru_cache(maxsize=8192)
def _keys(heading: str) -> tuple[str, str]:
    whole = phrase_key(heading)
    return whole, phrase_key(_REMARK.sub("", heading)) or whole
