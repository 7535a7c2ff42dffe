"""`foodrisk food`."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from core.analysis.analyst import BATCH, Analyst
from core.analysis.food import answer_foods, describe_food
from core.analysis.food.answer import FoodAnswer, FraudReport, HazardShare, OwnResult
from core.analysis.food.reading import checked_query, resolve_origin
from core.analysis.observations.own_results import with_own_results
from core.analysis.substance import describe_substance
from core.cli import console
from core.cli.console import Commands, Json, first
from core.cli.reviews.verdicts import print_reasons, print_with_tallies, reviews_json
from core.errors import InputError
from core.models.hazards.hazard_kinds import KINDS
from core.sources.materials import HEADINGS
from core.sources.tables.reader import parse_table, read_bytes
from core.vocabulary.tables import entries
from core.workspace.observations.tallies import Counts

# A column headed "Country" must not be passed over in silence.
_HEADINGS = {"name": entries(HEADINGS["material"]), "origin": entries(HEADINGS["origin"])}


def register(commands: Commands) -> None:
    parser = commands.add_parser("food", help="the hazards to test a food for")
    parser.add_argument("name", nargs="?", default="", help="a food, or a product's name")
    parser.add_argument("--origin", metavar="COUNTRY", help="where it comes from")
    parser.add_argument(
        "--kind", choices=KINDS, metavar="KIND", help="list one kind of hazard: %(choices)s"
    )
    console.add_output_options(parser, "a column `name`, and optionally `origin`")
    parser.set_defaults(run=_food)


def _food(options: argparse.Namespace) -> None:
    origin, show = resolve_origin(options.origin), partial(_show, options)
    if not options.batch:
        show(next(_answers(options, [checked_query(options.name, origin)])))
        return
    if options.name:
        raise InputError("Give either one food or --batch, not both.")

    def read(cells: Mapping[str, str]) -> tuple[str, str | None]:
        return checked_query(cells.get("name", ""), cells.get("origin") or origin)

    table = parse_table(read_bytes(options.batch), options.batch.name, _HEADINGS)
    if "name" not in table.columns or not table.lines:
        raise InputError(f"{options.batch.name} has no column headed “name” with foods below it.")
    console.print_batch(table.rows(), read, partial(_answers, options), show, as_json=options.json)


def _answers(
    options: argparse.Namespace, queries: list[tuple[str, str | None]]
) -> Iterator[FoodAnswer]:
    analyst = Analyst()
    for start in range(0, len(queries), BATCH):
        batch, models = queries[start : start + BATCH], analyst.models
        answers = answer_foods(batch, models, analyst.encoder, options.top, options.kind)
        verdicts = analyst.verdicts()
        for answer in with_own_results(answers, analyst.database, models.substances):
            yield replace(answer, reviews=verdicts.of_place(answer.place))


def _show(options: argparse.Namespace, answer: FoodAnswer) -> None:
    answer = replace(answer, fraud=tuple(first(answer.fraud, options.top)))
    if options.json:
        console.print_json(_json(answer, options.top))
    else:
        _print(answer, options.top)


def _json(answer: FoodAnswer, top: int) -> Json:
    food, own = answer.food, {each.substance.id: each.counts for each in answer.observed}
    listed = set(map(answer.panel, answer.hazards))
    return {
        "query": answer.query,
        "status": answer.status,
        "reason": answer.reason,
        "food": {"id": food.id, "name": food.name, "category": food.category} if food else None,
        "reading": answer.reading,
        "similar": [each.name for each in answer.similar],
        "suggestions": [each.name for each in answer.suggestions],
        "origin": answer.origin,
        "incidents": answer.incidents,
        "not_rasff": answer.not_rasff,
        "hazards": [
            {
                **_flat(hazard),
                "present": counts.present,
                "absent": counts.absent,
                "reviews": reviews_json(answer.panel(hazard)),
            }
            for hazard in answer.hazards
            for counts in [own.get(hazard.substance.id, Counts())]
        ],
        "fraud": [_flat(report) for report in answer.fraud],
        "observed": [_own_json(each) for each in _own_results(answer, top)],
        "found_on_shelf": [_own_json(each) for each in answer.found_on_shelf],
        "other_reviews": reviews_json(*(p for p in answer.reviews.values() if p not in listed)),
        "cutoff": answer.cutoff,
        "model_version": answer.model_version,
    }


def _flat(row: HazardShare | FraudReport) -> Json:
    rest = {name: getattr(row, name) for name in row.__slots__ if name != "substance"}
    return {"id": row.substance.id, "name": row.substance.name, **rest}


def _own_results(answer: FoodAnswer, top: int) -> Sequence[OwnResult]:
    """A find is never cut off."""
    return first(answer.observed, top and max(top, len(answer.found)))


def _own_json(result: OwnResult) -> Json:
    substance, counts = result.substance, result.counts
    return {
        "id": substance.id if result.known else None,
        "name": substance.name,
        "present": counts.present,
        "absent": counts.absent,
        "last_found": counts.last_found and counts.last_found.isoformat(),
    }


def _print(answer: FoodAnswer, top: int) -> None:
    print(f"{describe_food.title(answer)} ({answer.status})")
    if answer.suggestions:
        print("Did you mean: " + "; ".join(each.name for each in answer.suggestions) + "?")
    if answer.abstained:
        print(answer.reason, end="\n\n")
        return
    print(describe_food.reading_summary(answer), end="\n\n")
    if summary := describe_food.own_summary(answer):
        print(summary, end="\n\n")
    print(f"Hazards: {describe_food.share_of(answer)}")
    from_origin = [f"from {answer.origin}"] if answer.origin else []
    print_with_tallies(
        ["", "kind", "predicted", "reported", *from_origin, "last"],
        (
            [
                hazard.substance.name + " (rising)" * hazard.rising,
                hazard.kind,
                describe_substance.percent(hazard.probability),
                f"{hazard.reported:,}",
                *(f"{hazard.from_origin:,}" for _ in from_origin),
                str(hazard.last_year or "never"),
            ]
            for hazard in answer.hazards
        ),
        list(map(answer.panel, answer.hazards)),
    )
    print_reasons(answer.reviews.values())
    if answer.fraud:
        print("Fraud: reported, not predicted")
        console.print_table(
            ["", "literature", "incidents", "last"],
            (
                [
                    each.substance.name,
                    *map(str, (each.literature, each.notifications, each.last_year)),
                ]
                for each in answer.fraud
            ),
        )
    if answer.observed:
        print("Your own observations: neither reported nor predicted")
        console.print_table(
            ["", "present", "absent", "last found"],
            (
                [substance.name, f"{own.present:,}", f"{own.absent:,}", str(own.last_found or "")]
                for substance, _, own in _own_results(answer, top)
            ),
        )
    print(describe_substance.CAUTION, end="\n\n")
