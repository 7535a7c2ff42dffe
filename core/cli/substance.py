"""`foodrisk substance` and `foodrisk observe`."""

import argparse
import logging
from functools import partial

from core.analysis.alerts.data_age import DataAge
from core.analysis.analyst import Analyst
from core.analysis.observations.describe_observations import own_finds, stored_result
from core.analysis.observations.typed_entries import named_as, substance_to_record
from core.analysis.substance import describe_substance
from core.analysis.substance.answer import CategoryShare, FoodShare, ShelfShare, SubstanceAnswer
from core.analysis.substance.identify import Subject
from core.cli import console
from core.cli.alerts import print_data_age
from core.cli.console import Commands, Json, first
from core.cli.observations.options import add_detail_options, details_of
from core.cli.reviews.verdicts import print_reasons, print_with_tallies, reviews_json
from core.vocabulary.places import resolve_place
from core.wording import counted, percent
from core.workspace.entries import Details, Entry

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    parser = commands.add_parser("substance", help="the foods and shelves for a substance")
    console.add_query_options(parser)
    console.add_output_options(parser, "a column `name`, `text` or both")
    parser.set_defaults(run=_substance)

    parser = commands.add_parser("observe", help="record a result, and refine the prediction")
    console.add_query_options(parser)
    parser.add_argument("--in", dest="place", required=True, help="a shelf or a food")
    parser.add_argument("--absent", action="store_true", help="it was looked for and not found")
    add_detail_options(parser)
    parser.add_argument("--token", help="any key: the same result with it is recorded only once")
    console.add_output_options(parser)
    parser.set_defaults(run=_observe)


def _substance(options: argparse.Namespace) -> None:
    analyst = Analyst()
    show = partial(_show, options, analyst.data_age())
    if options.batch:
        rows, answer_all = console.query_rows(options), analyst.substances
        console.print_batch(rows, console.query_of_cells, answer_all, show, as_json=options.json)
    else:
        show(analyst.substance(console.query_of(options)))


def _observe(options: argparse.Namespace) -> None:
    query, place = console.query_of(options), resolve_place(options.place)
    present = not options.absent
    details = details_of(options, named_as(options.place, place, Details()), present=present)
    analyst = Analyst()
    subject = analyst.identify(query)
    substance = substance_to_record(
        subject, analyst.models.substances, correcting=False, new=options.new_substance
    )
    store = analyst.observations
    saved, is_new = store.save(Entry(substance, place, present, details), options.token)
    done = "Recorded as number" if is_new else "This token has already recorded number"
    log.info("%s %d: %s", done, saved.id, stored_result(saved, analyst.database, analyst.models))
    _show(options, analyst.data_age(), analyst.substance(query))


def subject_json(subject: Subject) -> Json:
    known = subject.substance
    return {
        "query": subject.query.name or subject.query.parts[0],
        "status": subject.status,
        "reason": subject.reason,
        "substance": {"id": known.id, "name": known.name} if known else None,
        "suggestions": [substance.name for substance in subject.suggestions],
    }


def print_subject(subject: Subject) -> None:
    print(f"{subject.name} ({subject.status})")
    if subject.suggestions:
        print("Did you mean: " + "; ".join(each.name for each in subject.suggestions) + "?")


def _show(options: argparse.Namespace, age: DataAge, answer: SubstanceAnswer) -> None:
    if options.json:
        console.print_json(_json(answer, options.top) | {"data_age": age.as_json()})
    else:
        _print(answer, options.top)
        if not answer.abstained:
            print_data_age(age)


def _json(answer: SubstanceAnswer, top: int) -> Json:
    shelves, foods = first(answer.shelves, top), first(answer.foods, top)
    rows: list[ShelfShare | FoodShare] = [*shelves, *foods] if answer.reviews else []
    listed = {row.place for row in rows}
    others = (panel for place, panel in answer.reviews.items() if place not in listed)

    def row_json(row: ShelfShare | FoodShare) -> Json:
        reviews = reviews_json(answer.panel(row)) if answer.reviews else []
        return {**_fields(row), "reviews": reviews}

    return {
        **subject_json(answer.subject),
        "leads_with": None if answer.abstained else describe_substance.views(answer)[0],
        "far": answer.far,
        "named_in_text": [
            {"text": each.words, "foods": each.foods, "denied": each.denied}
            for each in answer.leads.shown
        ],
        "limited_in": answer.leads.limited,
        "shelves": list(map(row_json, shelves)),
        "foods": list(map(row_json, foods)),
        "categories": [_fields(category) for category in first(answer.categories, top)],
        "observations": answer.observed,
        "other_reviews": reviews_json(*others),
        "cutoff": answer.cutoff,
        "model_version": answer.model_version,
    }


def _fields(row: ShelfShare | FoodShare | CategoryShare) -> Json:
    """Like `dataclasses.asdict`, without its slow deep copy."""
    return {name: getattr(row, name) for name in row.__slots__}


def _print(answer: SubstanceAnswer, top: int) -> None:
    print_subject(answer.subject)
    if answer.abstained:
        print(answer.subject.reason, end="\n\n")
        return
    print(describe_substance.record_summary(answer))
    for summary in (describe_substance.limit_summary, describe_substance.text_summary):
        if sentence := summary(answer):
            print(sentence)
    if answer.far:
        print(describe_substance.FAR_WARNING)
    if answer.observed:
        print(
            f"Refined by {counted(answer.observed, 'observation')}.",
            own_finds(answer),
        )
    print()
    for view in describe_substance.views(answer):
        print(f"{view.capitalize()}: {describe_substance.share_of(answer, view)}")
        recorded = "declared" if view == "shelves" else "reported"
        rows = first(getattr(answer, view), top)
        print_with_tallies(
            ["", "predicted", recorded],
            (
                [
                    row.name,
                    percent(row.probability),
                    f"{getattr(row, recorded):,}",
                ]
                for row in rows
            ),
            list(map(answer.panel, rows)),
        )
    print_reasons(answer.reviews.values())
    print(describe_substance.CAUTION, end="\n\n")
