"""Which foods a point of law covers, written as expressions over a food's tags.

An expression is alternatives joined by " / ". An alternative is tokens that must all hold. A token
is tags joined by commas, of which one must hold; "-" before it negates it. A tag is one of:

- `A01MG`: the food is this FoodEx2 term or lies under it;
- `of:A01HG`: the same, or it is made from such a food;
- `P0161`: it or its raw commodity has a code in Regulation 396/2005 that begins so;
- `main`: it or its raw commodity is the one that such a code is named for, not a similar one;
- `dried`, `raw`, `dry`: a form (see `profiles.profile_of`);
- `is:escolar`: the food's or additive's id, for the few that FoodEx2 has no term for, or
  `is:additive`;
- the name of a class in tables/classes.txt.

A broad name leaves some tags open: "cod" may or may not be Atlantic cod. Expressions therefore have
three values, as in Kleene's logic, and an open one makes a limit conditional. "!" after a tag
counts an open value as false.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from core.models.limits.profiles import FoodProfile

NO, MAYBE, YES = 0, 1, 2
OPEN_CONDITION = "if it is of the kind described"

_Token = tuple[bool, tuple[tuple[str, bool], ...]]  # negated; each tag and whether it has "!"


@dataclass(frozen=True, slots=True)
class ScopeRow:
    """One way to fall under a scope. Of rows with one name, the surest counts, then the first."""

    name: str
    expression: str
    condition: str = ""  # what must also be true, which no name of a food can tell
    special: bool = False  # it is for a use that must be stated, such as "to be sorted"
    unless: tuple[str, ...] = ()  # the scopes that the law excepts


@dataclass(frozen=True, slots=True)
class Coverage:
    """How a scope covers a food. Without a condition it surely does."""

    condition: str = ""
    special: bool = False


@cache
def _parsed(expression: str) -> tuple[tuple[_Token, ...], ...]:
    return tuple(
        tuple(
            (
                token.startswith("-"),
                tuple((tag.rstrip("!"), tag.endswith("!")) for tag in token.lstrip("-").split(",")),
            )
            for token in alternative.split()
        )
        for alternative in expression.split(" / ")
    )


def tags_in(expression: str) -> set[str]:
    """Every tag and class that an expression names."""
    return {tag for tokens in _parsed(expression) for _, tags in tokens for tag, _ in tags}


def both(first: str, second: str) -> str:
    """The expression that holds where both of two expressions do."""
    return " / ".join(f"{a} {b}" for a in first.split(" / ") for b in second.split(" / "))


class Scopes:
    def __init__(self, rows: Iterable[ScopeRow], classes: Mapping[str, str]) -> None:
        self.rows, self.classes = tuple(rows), dict(classes)
        self._named: dict[str, list[ScopeRow]] = defaultdict(list)
        self._by_tag: dict[str, set[str]] = defaultdict(set)  # spares most scopes an evaluation
        for row in self.rows:
            self._named[row.name].append(row)
            for tag in self._leading_tags(row.expression):
                self._by_tag[tag].add(row.name)

    def covering(self, food: FoodProfile) -> dict[str, Coverage]:
        """The scopes that cover a food or may do so, after the law's exceptions."""
        values = dict.fromkeys(food.possible, MAYBE) | dict.fromkeys(food.sure, YES)
        if "dried" not in food.possible:
            return self._covering(values)
        dried = self._covering(values | {"dried": YES, "raw": NO})
        fresh = self._covering(values | {"dried": NO, "raw": YES if "raw" in values else NO})
        covered = fresh | dried
        for names, state in (
            (dried.keys() - fresh, "if dried"),
            (fresh.keys() - dried, "unless dried"),
        ):
            for name in names:
                condition = "; ".join(filter(None, (state, covered[name].condition)))
                covered[name] = Coverage(condition, covered[name].special)
        return covered

    def _covering(self, values: dict[str, int]) -> dict[str, Coverage]:
        fits: dict[str, tuple[ScopeRow, int]] = {}
        for name in {name for tag in values for name in self._by_tag.get(tag, ())}:
            tried = [(row, self._value(row.expression, values)) for row in self._named[name]]
            if fitting := [(row, value) for row, value in tried if value]:
                fits[name] = max(fitting, key=lambda pair: (not pair[0].special, pair[1]))
        covered = {}
        for name, (row, value) in fits.items():
            excepted = [fits[each] for each in row.unless if each in fits]
            excepted = [(other, sure) for other, sure in excepted if not other.special]
            if any(sure == YES and o.condition in ("", row.condition) for o, sure in excepted):
                continue
            parts = [OPEN_CONDITION] if value == MAYBE else []
            parts += [row.condition] if row.condition else []
            if excepted and not parts:
                parts = [f"unless point {' or '.join(o.name for o, _ in excepted)} applies"]
            covered[name] = Coverage("; ".join(parts), row.special)
        return covered

    def _value(self, expression: str, values: dict[str, int]) -> int:
        best = NO
        for tokens in _parsed(expression):
            least = YES
            for negated, tags in tokens:
                value = max(self._tag(tag, strict, values) for tag, strict in tags)
                if not (least := min(least, YES - value if negated else value)):
                    break
            best = max(best, least)
        return best

    def _tag(self, tag: str, strict: bool, values: dict[str, int]) -> int:
        if tag not in values and tag in self.classes:
            values[tag] = self._value(self.classes[tag], values)
        value = values.get(tag, NO)
        return NO if strict and value == MAYBE else value

    def _leading_tags(self, expression: str) -> Iterator[str]:
        """Tags of which a food must have one for the expression to hold."""
        for tokens in _parsed(expression):
            tags = next((tags for negated, tags in tokens if not negated), (("food", False),))
            for tag, _ in tags:
                yield from self._leading_tags(self.classes[tag]) if tag in self.classes else [tag]
