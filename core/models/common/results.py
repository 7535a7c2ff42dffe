"""What an experiment found. The Model quality page and docs/evaluation.md both read these."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, Self

from core.files import written_whole

FOLDER = "evaluation"  # within a folder of checkpoints

# "ours" is the method that the product uses, and "variant" one of ours that does not ship.
Role = Literal["paper", "baseline", "reproduction", "variant", "ours"]


@dataclass(frozen=True, slots=True)
class Score:
    """One measured value."""

    value: float
    low: float | None = None  # a 95% interval
    high: float | None = None


@dataclass(frozen=True, slots=True)
class ResultRow:
    """One method's scores."""

    name: str
    role: Role
    scores: dict[str, Score]  # by measure; a row may lack some


@dataclass(frozen=True, slots=True)
class ResultTable:
    """Methods compared on one test set."""

    title: str
    rows: list[ResultRow]  # the first measure of the first table is the experiment's headline
    note: str = ""  # the split, its size, and where the protocol differs from the paper's

    @property
    def measures(self) -> list[str]:
        """The names of the columns, in the order in which the rows first use them."""
        return list(dict.fromkeys(measure for row in self.rows for measure in row.scores))


@dataclass(frozen=True, slots=True)
class Target:
    """A goal set for the project, and the value that the method that ships was measured at."""

    name: str
    goal: float  # to reach or exceed
    value: float
    ceiling: float | None = None  # not to exceed, where the goal is a range

    @property
    def met(self) -> bool:
        return self.goal <= self.value and (self.ceiling is None or self.value <= self.ceiling)


@dataclass(frozen=True, slots=True)
class Bin:
    """A point of a calibration plot."""

    predicted: float
    observed: float
    count: int


@dataclass(frozen=True, slots=True)
class Miss:
    """An example of a wrong prediction."""

    item: str
    predicted: str
    actual: str


@dataclass(frozen=True, slots=True)
class Provenance:
    """What a result measured. Each field maps a file's name to its SHA-256, as in the manifest."""

    model: dict[str, str]  # the checkpoint files that the result is about
    data: dict[str, str]  # the data files that the experiment had


@dataclass(frozen=True, slots=True)
class Result:
    """The outcome of one experiment, stored as one JSON file."""

    title: str
    explanation: str  # what is asked and what the measures mean, for a reader who knows no ML
    tables: list[ResultTable]
    targets: tuple[Target, ...] = ()
    calibration: tuple[Bin, ...] = ()
    misses: tuple[Miss, ...] = ()
    measured: Provenance | None = None  # filled in by `foodrisk evaluate`

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(_rounded(asdict(self)), indent=1) + "\n"
        with written_whole(path) as partial:
            partial.write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        fields = json.loads(path.read_bytes())
        return cls(
            fields["title"],
            fields["explanation"],
            [
                ResultTable(table["title"], [_row(row) for row in table["rows"]], table["note"])
                for table in fields["tables"]
            ],
            tuple(Target(**target) for target in fields["targets"]),
            tuple(Bin(**point) for point in fields["calibration"]),
            tuple(Miss(**miss) for miss in fields["misses"]),
            Provenance(**fields["measured"]) if "measured" in fields else None,
        )


def _row(fields: dict[str, Any]) -> ResultRow:
    scores = {measure: Score(**score) for measure, score in fields["scores"].items()}
    return ResultRow(fields["name"], fields["role"], scores)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value
