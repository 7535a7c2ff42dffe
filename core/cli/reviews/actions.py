"""What each action of `foodrisk review` does."""

import argparse
from dataclasses import asdict
from itertools import islice

from core.analysis import review
from core.analysis.analyst import Analyst
from core.analysis.reviews import describe_reviews
from core.analysis.reviews.agreement import Rate, agreement
from core.analysis.reviews.evidence import dossier
from core.analysis.reviews.queue import queue
from core.cli import console
from core.cli.alerts import print_data_age
from core.cli.console import Json, first
from core.cli.reviews.verdicts import prediction_json, review_json, reviews_json
from core.wording import counted
from core.workspace.reviews.store import Review


def _queue(options: argparse.Namespace) -> None:
    analyst = Analyst()
    place = review.read_place(analyst, options.place) if options.place else None
    waiting = queue(analyst, options.substance, place, second_opinions=options.second)
    items, listed = list(islice(waiting, options.top or None)), []
    for item in items:
        prediction = item.prediction
        evidence = describe_reviews.evidence(prediction, dossier(analyst, prediction))
        listed.append({**prediction_json(prediction), "why": item.why, "evidence": dict(evidence)})
        if not options.json:
            print(
                f"{describe_reviews.title(prediction)} ({describe_reviews.WHY[item.why].lower()})"
            )
            print(f"  Predicted: {describe_reviews.ranking(prediction)}.")
            print(*(f"  {label}: {text}" for label, text in evidence), "", sep="\n")
    if options.json:
        console.print_json({"queue": listed, "data_age": analyst.data_age().as_json()})
    elif items:
        print_data_age(analyst.data_age())
    else:
        print(describe_reviews.EMPTY)


def _record(options: argparse.Namespace) -> None:
    analyst = Analyst()
    query, place = console.query_of(options), review.read_place(analyst, options.place)
    prediction = review.predict(analyst, query, place, options.among)
    _confirm(analyst, review.judge(analyst, prediction, options.verdict, options.reason), options)


def _withdraw(options: argparse.Namespace) -> None:
    analyst = Analyst()
    _confirm(analyst, review.withdraw(analyst, options.number, options.reason), options)


def _confirm(analyst: Analyst, entry: Review, options: argparse.Namespace) -> None:
    panel = review.panel_of(analyst, entry.prediction)
    if options.json:
        console.print_json({**review_json(entry), "reviews": reviews_json(panel)})
    else:
        name, tally = describe_reviews.title(entry.prediction), describe_reviews.tally(panel)
        print(f"Entry {entry.id}: {name} ({entry.prediction.place.kind}), {entry.verdict}.")
        print(f"Standing verdicts on it: {tally or 'none'}.")


def _list(options: argparse.Namespace) -> None:
    analyst = Analyst()
    place = review.read_place(analyst, options.place) if options.place else None
    found = review.log(analyst, options.substance, place)
    found = [each for each in found if options.all or each.state == "standing"]
    shown = first(found, options.top)
    if options.json:
        listed = [{**review_json(each.review), "state": each.state} for each in shown]
        console.print_json({"total": len(found), "reviews": listed})
        return
    for each in shown:
        entry, state = each.review, " (replaced)" * (each.state == "replaced")
        print(f"{entry.id}. {describe_reviews.title(entry.prediction)}{state}")
        print(f"  {describe_reviews.quoted(entry)}")
        print(f"  Predicted then: {describe_reviews.ranking(entry.prediction)}.\n")
    print(f"{len(shown):,} of {counted(len(found), 'verdict')}." if found else "No verdict yet.")


def _agreement(options: argparse.Namespace) -> None:
    found = agreement(review.panels(Analyst()))
    if options.json:
        console.print_json(
            {
                "with_model": _rate_json(found.with_model),
                "by_band": {name: _rate_json(rate) for name, rate in found.by_band.items()},
                "by_expert": {name: _rate_json(rate) for name, rate in found.by_expert.items()},
                "compared": found.compared,
                "disputed": list(map(reviews_json, found.disputed)),
            }
        )
        return
    print(describe_reviews.with_model(found), end="\n\n")
    if rates := [*found.by_band.items(), *found.by_expert.items()]:
        console.print_table(
            ["", "plausible", "implausible", "unsure", "split", "plausible, of those decided"],
            (
                [name, *map(str, asdict(rate).values()), describe_reviews.rate(rate)]
                for name, rate in rates
            ),
        )
        print(describe_reviews.SELECTION, end="\n\n")
    print(describe_reviews.with_each_other(found))
    for panel in found.disputed:
        print(f"  {describe_reviews.title(panel[0].prediction)}")
        print(*(f"    {describe_reviews.quoted(each)}" for each in panel), sep="\n")


def _rate_json(rate: Rate) -> Json:
    return {**asdict(rate), "share": rate.share, "interval": rate.interval}


ACTIONS = {
    "queue": _queue,
    "record": _record,
    "withdraw": _withdraw,
    "list": _list,
    "agreement": _agreement,
}
