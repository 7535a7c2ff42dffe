"""`foodrisk food`."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from core.analysis.alerts.data_age import DataAge
from core.analysis.analyst import BATCH, Analyst
from core.analysis.food import answer_foods, describe_food
from core.analysis.food.answer import FoodAnswer, FraudReport, HazardShare, OwnResult
from core.analysis.food.origins import resolve_origin
from core.analysis.observations.describe_observations import outcome_counts
from core.analysis.observations.own_results import with_own_results
from core.analysis.substance import describe_substance
from core.cli import console
from core.cli.alerts import print_data_age
from core.cli.console import Commands, Json, first
from core.cli.limits import print_regulated
from core.cli.reviews.verdicts import members_json, print_reasons, print_with_tallies, reviews_json
from core.errors import InputError
from core.models.food_reader.reading import FoodReading
from core.models.hazards.hazard_kinds import KINDS
from core.models.recalls.sources import MARKETS
from core.sources.materials import SCHEMA
from core.wording import percent

if TYPE_CHECKING:
    from core.analysis.incidents.recalls import SourceCounts
    from core.analysis.limits.answer import RegulatedHazard
    from core.analysis.monitoring.answer import PesticideRates


@dataclass(frozen=True, slots=True)
class _FoodReport:
    age: DataAge
    answer: FoodAnswer
    regulated: Sequence["RegulatedHazard"]
    recalls: Sequence["SourceCounts"]
    pesticides: "PesticideRates"


def register(commands: Commands) -> None:
    parser = commands.add_parser("food", help="the hazards to test a food for")
    parser.add_argument("name", nargs="?", default="", help="a food, or a product's name")
    parser.add_argument("--origin", metavar="COUNTRY", help="where it comes from")
    parser.add_argument(
        "--kind", choices=KINDS, metavar="KIND", help="list one kind of hazard: %(choices)s"
    )
    parser.add_argument("--market", choices=MARKETS, help="list only this market's recalls")
    correction = parser.add_mutually_exclusive_group()
    correction.add_argument(
        "--is",
        dest="meant",
        metavar="FOOD",
        help="remember for the team that the name means this food, “packaging” or “not a food”",
    )
    correction.add_argument("--withdraw", action="store_true", help="withdraw such a correction")
    console.add_output_options(parser, "a column `name`, and optionally `origin`")
    parser.set_defaults(run=_food)


def _food(options: argparse.Namespace) -> None:
    from core.analysis.food.answering import checked_query

    origin, show = resolve_origin(options.origin), partial(_show, options)
    if not options.batch:
        query = checked_query(options.name, origin)
        _correct(options)
        show(next(_reports(options, [query])))
        return
    if options.name or options.meant or options.withdraw:
        raise InputError("Give either one food or --batch, not both.")

    def read(cells: Mapping[str, str]) -> tuple[str, str | None]:
        return checked_query(cells.get("name", ""), cells.get("origin") or origin)

    # A column headed "Country" must not be passed over in silence.
    headings = {"name": ["name", *SCHEMA.headings["material"]], "origin": SCHEMA.headings["origin"]}
    rows = console.batch_rows(options, headings)
    console.print_batch(rows, read, partial(_reports, options), show, as_json=options.json)


def _correct(options: argparse.Namespace) -> None:
    from core.analysis.food.names import forget_reading, reading_named, remember_reading

    if options.meant is not None:
        analyst = Analyst()
        remember_reading(
            options.name, reading_named(options.meant, analyst.models), analyst.database
        )
    elif options.withdraw:
        forget_reading(options.name, Analyst().database)


def _reports(
    options: argparse.Namespace, queries: list[tuple[str, str | None]]
) -> Iterator[_FoodReport]:
    from core.analysis.incidents.recalls import food_recalls
    from core.analysis.limits.book import LimitBook
    from core.analysis.limits.questions import regulated_in
    from core.analysis.monitoring.book import SurveyBook

    analyst = Analyst()
    database, age = analyst.database, analyst.data_age()
    for start in range(0, len(queries), BATCH):
        batch, models = queries[start : start + BATCH], analyst.models
        answers = answer_foods(batch, models, analyst.encoder, options.top, options.kind, database)
        verdicts, book = analyst.verdicts(), LimitBook(models, database)
        surveys = SurveyBook(models)
        for answer in with_own_results(answers, database, models):
            origins = [answer.origin] if answer.origin else []
            yield _FoodReport(
                age,
                replace(answer, reviews=verdicts.of_place(answer.place)),
                regulated_in(book, answer.read_as, origins) if answer.read_as else (),
                food_recalls(answer.food_and_raw_ids, models, options.market),
                surveys.rates(answer.read_as, answer.origin, top=options.top),
            )


def _show(options: argparse.Namespace, report: _FoodReport) -> None:
    from core.analysis.incidents.describe_recalls import recall_lines, recalls_json
    from core.analysis.limits.describe_limits import regulated_json
    from core.analysis.monitoring.describe_monitoring import rates_json
    from core.cli.monitoring import print_rates

    if options.json:
        others = {
            "data_age": report.age.as_json(),
            "regulated": regulated_json(report.regulated),
            "recalls": recalls_json(report.recalls, options.top),
            **rates_json(report.pesticides),
        }
        console.print_json(_json(report.answer, options.top) | others)
        return
    _print(report.answer, options.top)
    if not report.answer.abstained:
        print_regulated(report.regulated)
        if options.kind in (None, "pesticide"):
            print_rates(report.pesticides)
        if lines := recall_lines(report.recalls, options.top):
            print(*lines, sep="\n", end="\n\n")
        print_data_age(report.age)
        print(describe_substance.CAUTION, end="\n\n")


def _reading_json(reading: FoodReading) -> Json:
    additive = reading.additive
    return {
        "read_as": reading.name if reading.sure else None,
        "kind": reading.kind,
        "foods": [
            {"id": food.id, "name": food.name, "category": food.category, "foodex2": term}
            for food, term in zip(reading.foods, reading.terms, strict=True)
        ],
        "forms": reading.forms,
        "additive": additive and {"id": additive.id, "name": additive.name},
        "origins": reading.origins,
        "confidence": round(reading.confidence, 3),
        "alternatives": [each.name for each in reading.alternatives],
    }


def _json(answer: FoodAnswer, top: int) -> Json:
    food, own = answer.food, answer.own_counts(answer.hazards)
    listed = set(map(answer.panel, answer.hazards))
    reading = answer.read_as or FoodReading(answer.query, "unsure", confidence=0)
    return {
        "query": answer.query,
        "status": answer.status,
        "reason": answer.reason,
        "food": {"id": food.id, "name": food.name, "category": food.category} if food else None,
        "reading": answer.reading,
        **_reading_json(
            replace(reading, origins=(answer.origin,) if answer.origin else reading.origins)
        ),
        "similar": [each.name for each in answer.similar],
        "suggestions": [each.name for each in answer.suggestions],
        "origin": answer.origin,
        "incidents": answer.incidents,
        "not_rasff": answer.not_rasff,
        "hazards": [
            {
                **_flat(hazard),
                "members": members_json(hazard, answer.reviews),
                "present": counts.present,
                "absent": counts.absent,
                "reviews": reviews_json(answer.panel(hazard)),
            }
            for hazard, counts in zip(answer.hazards, own, strict=True)
        ],
        "fraud": [_flat(report) for report in first(answer.fraud, top)],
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
        "within": counts.within,
        "breaches": counts.breaches,
        "last_found": counts.last_found and counts.last_found.isoformat(),
    }


def _print(answer: FoodAnswer, top: int) -> None:
    print(f"{describe_food.title(answer)} ({answer.status})")
    if answer.read_as and not answer.read_as.sure and answer.read_as.alternatives:
        guesses = "; ".join(each.name for each in answer.read_as.alternatives)
        print(f"Did you mean: {guesses}? Say so with --is FOOD, and it is remembered.")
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
                hazard.substance.name + (" (rising)" if hazard.rising else ""),
                hazard.kind,
                percent(hazard.probability),
                f"{hazard.reported:,}",
                *(f"{hazard.from_origin:,}" for _ in from_origin),
                str(hazard.last_year or "never"),
            ]
            for hazard in answer.hazards
        ),
        list(map(answer.panel, answer.hazards)),
    )
    if families := [each for each in answer.hazards if each.members]:
        print("Members of these families, with notifications reported:")
        lines = (f"  {each.substance.name}: {describe_food.members(each)}" for each in families)
        print(*lines, "", sep="\n")
    print_reasons(answer.reviews.values())
    if answer.fraud:
        print(f"Fraud: reported, not predicted. {describe_food.fraud_summary(answer)}".strip())
        console.print_table(
            ["", "literature", "incidents", "press", "last"],
            (
                [
                    each.substance.name,
                    *map(str, (each.literature, each.notifications, each.press, each.last_year)),
                ]
                for each in first(answer.fraud, top)
            ),
        )
    if answer.observed:
        print("Your own observations: neither reported nor predicted")
        console.print_table(
            ["", "outcomes", "last found"],
            (
                [substance.name, outcome_counts(own), str(own.last_found or "")]
                for substance, _, own in _own_results(answer, top)
            ),
        )
