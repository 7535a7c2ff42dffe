"""Verdicts as every command prints them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from core.analysis.reviews.describe_reviews import OPINION, overview, quoted, tally, title
from core.cli import console
from core.cli.console import Json
from core.workspace.reviews.store import Panel, Prediction, Review

if TYPE_CHECKING:
    from core.analysis.food.answer import HazardShare


def prediction_json(prediction: Prediction) -> Json:
    substance, place = prediction.substance, prediction.place
    return {
        "substance": {"id": substance.id or None, "name": substance.query.title},
        "place": {"kind": place.kind, "id": place.id, "name": place.name},
        "among": prediction.among,
        "probability": prediction.probability,
        "rank": prediction.rank,
        "records": prediction.records,
        "model_version": prediction.model_version,
    }


def review_json(review: Review) -> Json:
    return {
        "id": review.id,
        "verdict": review.verdict,
        "reason": review.reason,
        "by": review.author,
        "at": review.recorded_at.isoformat(timespec="seconds"),
        "judged": prediction_json(review.prediction),
    }


def reviews_json(*panels: Panel) -> list[Json]:
    return [review_json(review) for panel in panels for review in panel]


def members_json(hazard: "HazardShare", panels: Mapping[str, Panel]) -> list[Json]:
    """The members of a hazard family. `panels` holds the food's verdicts by substance id."""
    return [
        {
            "id": substance.id,
            "name": substance.name,
            "reported": reported,
            "reviews": reviews_json(panels.get(substance.id, ())),
        }
        for substance, reported in hazard.members
    ]


def print_with_tallies(
    header: Sequence[str], rows: Iterable[Sequence[str]], panels: Sequence[Panel]
) -> None:
    """A table of predictions, with a column of verdicts if any row has some."""
    if any(panels):
        header = [*header, "experts"]
        rows = ([*row, tally(panel)] for row, panel in zip(rows, panels, strict=True))
    console.print_table(header, rows)


def print_reasons(panels: Collection[Panel]) -> None:
    if panels:
        print(f"{overview(panels)}. {OPINION}")
        lines = (
            f"  {title(each.prediction)}. {quoted(each)}" for panel in panels for each in panel
        )
        print(*lines, "", sep="\n")
