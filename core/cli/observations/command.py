"""`foodrisk observations`: list, correct, retract and plan. Its modules load when it is run."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from core.analysis.analyst import Analyst
from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.describe_observations import place_title, stored_result
from core.analysis.observations.outcomes import Judgement, amount, judged, only_breaches
from core.analysis.observations.typed_entries import named_as, substance_to_record, with_result
from core.analysis.substance.describe_substance import CAUTION
from core.cli import console
from core.cli.console import Commands, Json
from core.cli.observations.options import add_detail_options, details_of
from core.cli.reviews.verdicts import print_with_tallies
from core.cli.substance import print_subject, subject_json
from core.errors import InputError
from core.vocabulary.places import resolve_place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.wording import counted, percent
from core.workspace.entries import Entry, Observation
from core.workspace.observations.store import Search


def register(commands: Commands) -> None:
    parser = commands.add_parser("observations", help="list, correct, retract or plan your results")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    listing = actions.add_parser("list", help="the latest first")
    console.add_query_options(listing)
    listing.add_argument("--in", dest="place", help="a shelf or a food")
    listing.add_argument("--since", type=console.day, metavar="YYYY-MM-DD")
    listing.add_argument("--search", default="", help="in supplier, code, lot, note and so on")
    listing.add_argument("--breaches", action="store_true", help="only results over their limit")
    listing.add_argument("--history", action="store_true", help="also corrected and retracted ones")

    correcting = actions.add_parser("correct", help="replace one, and keep it in the history")
    correcting.add_argument("number", type=int)
    correcting.add_argument("--substance", help="if it was another")
    correcting.add_argument("--in", dest="place", help="if it was another shelf or food")
    add_detail_options(correcting)

    retracting = actions.add_parser("retract", help="stop counting some, and keep them")
    retracting.add_argument("numbers", type=int, nargs="+", metavar="number")

    planning = actions.add_parser("plan", help="where to sample next for a substance")
    console.add_query_options(planning)
    planning.add_argument("--samples", type=int, default=10, metavar="N", help="default: 10")
    planning.add_argument("--among", choices=["foods", "shelves"])

    for each in (listing, correcting):
        either = each.add_mutually_exclusive_group()
        either.add_argument("--present", action="store_const", const=True)
        either.add_argument("--absent", action="store_const", const=False, dest="present")
    for each in (correcting, retracting):
        each.add_argument("--reason", required=True, help="why, for the history")
        each.add_argument("--json", action="store_true", help="print one JSON object")
    for each in (listing, planning):
        console.add_output_options(each)
        each.add_argument("--csv", action="store_true", help="print it all, for a spreadsheet")
    runs = _list, _correct, _retract, _plan
    for each, run in zip((listing, correcting, retracting, planning), runs, strict=True):
        each.set_defaults(run=run)


def _list(options: argparse.Namespace) -> None:
    from core.analysis.observations.tables import MOST_LISTED, history, observation_rows

    analyst = Analyst()
    substances, stored = analyst.models.substances, None
    if options.name or options.text:
        stored = catalogue(analyst.database, substances).stored(console.query_of(options))
    place = resolve_place(options.place) if options.place else None
    search = Search(stored, place, options.present, options.since, options.search, options.history)
    if options.breaches:
        search = only_breaches(search, analyst.database, analyst.models)
    total = analyst.observations.count(search)
    wanted = total if options.csv else min(options.top or total, total)
    if wanted > MOST_LISTED:
        raise InputError(f"Over {MOST_LISTED:,} match: narrow it, or use `foodrisk export`.")
    found = analyst.observations.search(search, wanted)
    if options.csv and not options.json:
        _print_csv(observation_rows(found, analyst.database, analyst.models))
        return
    listed = judged(found, analyst.database, analyst.models)
    if options.json:
        rows = [_json(each, substance.name, judgement) for each, substance, judgement in listed]
        console.print_json({"total": total, "observations": rows})
        return
    print(f"{counted(total, 'observation')}, of which {len(found):,} are listed.")
    for each, substance, judgement in listed:
        details, facts = each.details, []
        if details.level is not None:
            facts.append((">" if details.at_least else "") + amount(details.level, details.unit))
        if each.present:
            facts.append(judgement.text)
        names = "supplier", "code", "lot", "origin"
        facts += [f"{name} {value}" for name in names if (value := getattr(details, name))]
        facts += [counted(details.samples, "sample"), f"by {each.author}"]
        result = "present" if each.present else "absent"
        print(
            f"{each.id:>6}  {each.date}  {substance.name} {result} in {place_title(each.place)}:",
            *filter(None, [", ".join(facts) + ".", details.note, history(each)]),
        )


def _json(observation: Observation, substance: str, judgement: Judgement) -> Json:
    place, ended = observation.place, observation.retraction
    return {
        "number": observation.id,
        "substance": substance,
        "place": {"kind": place.kind, "id": place.id, "name": place.name},
        "present": observation.present,
        **asdict(observation.details),
        "outcome": judgement.outcome,
        "outcome_text": judgement.label,
        "limit": judgement.limit,
        "limit_unit": judgement.unit,
        "limit_source": judgement.source or None,
        "share_of_limit": judgement.share,
        "judged_by": judgement.basis,
        "date": observation.date.isoformat(),
        "author": observation.author,
        "recorded_at": f"{observation.recorded_at:%Y-%m-%dT%H:%M:%SZ}",
        "state": observation.state,
        "replaces": observation.replaces,
        "reason": observation.reason,
        "retraction": ended
        and {**asdict(ended), "recorded_at": f"{ended.recorded_at:%Y-%m-%dT%H:%M:%SZ}"},
    }


def _correct(options: argparse.Namespace) -> None:
    analyst = Analyst()
    old = analyst.observations.get(options.number)
    present = old.present if options.present is None else options.present
    details = with_result(old.details, was_present=old.present, present=present)
    substance: Query | Substance = old.substance
    if options.substance:
        subject = analyst.identify(options.substance)
        substance = substance_to_record(
            subject, analyst.models.substances, correcting=True, new=options.new_substance
        )
    place = resolve_place(options.place) if options.place else old.place
    if options.place and (place != old.place or details.material):
        details = named_as(options.place, place, details)
    entry = Entry(substance, place, present, details_of(options, details, present=present))
    number = analyst.observations.correct(old.id, entry, options.reason)
    if options.json:
        console.print_json({"corrected": old.id, "number": number})
    else:
        stored = stored_result(analyst.observations.get(number), analyst.database, analyst.models)
        print(f"Observation {old.id} is corrected, and is now number {number}: {stored}")


def _retract(options: argparse.Namespace) -> None:
    if not options.reason.strip():
        raise InputError("Give a reason for the retraction.")
    count = Analyst().observations.retract(options.numbers, options.reason)
    if options.json:
        console.print_json({"retracted": count})
    else:
        print(f"Retracted {counted(count, 'observation')}.")


def _plan(options: argparse.Namespace) -> None:
    from core.analysis.observations.outlook import outlook, usual_kind
    from core.analysis.observations.planned_samples import planned_samples
    from core.analysis.observations.tables import plan_rows, span, uncertainty_summary

    analyst = Analyst()
    answer = analyst.substance(console.query_of(options))
    if answer.abstained and options.json:
        console.print_json({**subject_json(answer.subject), "plan": [], "places": []})
        return
    if answer.abstained:
        print(answer.subject.reason, file=sys.stderr if options.csv else sys.stdout)
        return
    kind = usual_kind(answer)
    if options.among:
        kind = "food" if options.among == "foods" else "shelf"
    plan = planned_samples(answer, kind, options.samples, analyst.models, analyst.database)
    seen, samples = outlook(answer, kind, analyst.models), Counter(each.place for each in plan)
    if options.json:
        places = [
            {"name": x.place.name, **asdict(x.now), "present": x.present, "absent": x.absent}
            for x in console.first(seen.places, options.top)
        ]
        console.print_json(
            {
                **subject_json(answer.subject),
                "plan": [{"kind": kind, "name": x.name, "samples": n} for x, n in samples.items()],
                "samples": [{"number": x.number, "name": x.place.name} for x in plan],
                "places": places,
                "misplaced": seen.misplaced,
                "misplaced_before": seen.misplaced_before,
            }
        )
    elif options.csv:
        _print_csv(plan_rows(answer, plan, seen))
    else:
        print_subject(answer.subject)
        print(uncertainty_summary(answer, seen), end="\n\n")
        estimates = {each.place: each.now for each in seen.places}
        print_with_tallies(
            ["Sample next", "samples", "predicted", "90% range"],
            (
                [place_title(place), str(n), percent(x.probability), span(x)]
                for place, n in samples.items()
                for x in [estimates[place]]
            ),
            [answer.reviews.get(place, ()) for place in samples],
        )
        print(CAUTION)


def _print_csv(rows: Sequence[dict[str, object]]) -> None:
    import pandas as pd

    from core.analysis.spreadsheet import csv_bytes

    sys.stdout.buffer.write(csv_bytes(pd.DataFrame(rows)))
