"""Pesticide rates as plain sentences and as JSON, the same on a page and in a terminal."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from core.analysis.monitoring.answer import (
    CONFIDENCE,
    Monitored,
    PesticideRates,
    PredictedRates,
    PredictedShare,
    ProgrammeCount,
    SurveySummary,
    wilson_interval,
)
from core.wording import listed, percent

PROGRAMME_NAMES = {"UK": "UK PRiF", "US": "USDA PDP"}
LIMITS = {
    "UK": "the UK's limit at the time, which was the EU's until 2020",
    "US": "the US tolerance at the time",
}
CAUTION = (
    "The surveys cover pesticides only. A residue that is found is usually legal, and limits have "
    "changed since. US laboratories report lower levels than UK ones, so they find more. Ranges "
    f"are {CONFIDENCE:.0%} intervals."
)


def span(years: Sequence[int]) -> str:
    return str(years[0]) if len(years) == 1 else f"{years[0]}-{years[-1]}"


def source(count: ProgrammeCount) -> str:
    """Such as "UK PRiF 2016-2022"."""
    return f"{PROGRAMME_NAMES[count.programme]} {span(count.years)}"


def with_range(rate: float, low: float, high: float) -> str:
    return f"{percent(rate)} ({percent(low)} to {percent(high)})"


def share(positive: int, samples: int) -> str:
    """A counted share with its interval."""
    return with_range(positive / samples, *wilson_interval(positive, samples))


def predicted_share(predicted: PredictedShare) -> str:
    return with_range(predicted.rate, predicted.low, predicted.high)


def subject(rates: PesticideRates, origin: str | None) -> str:
    name = rates.food.name if rates.food else ""
    name = f"{name} ({rates.form})" if rates.form else name
    return f"{name} from {origin}" if origin else name


def monitored_headline(rates: PesticideRates, monitored: Monitored) -> str:
    which = "organic samples" if monitored.organic else "non-organic samples"
    headline = f"Monitored: {monitored.samples:,} {which} of {subject(rates, monitored.origin)}"
    if monitored.origin:
        return f"{headline}."
    if rates.origin and not monitored.organic:
        return f"{headline} from every origin, since too few came from {rates.origin}."
    return f"{headline} from every origin."


def survey_sentence(survey: SurveySummary) -> str:
    count = survey.any_residue
    sentence = (
        f"{source(count)} ({'; '.join(survey.names)}): of {count.samples:,} samples, "
        f"{share(count.found, count.samples)} held a residue, and {count.over_limit:,}, or "
        f"{share(count.over_limit, count.samples)}, were over {LIMITS[count.programme]}."
    )
    if count.no_tolerance:
        sentence += (
            f" In {count.no_tolerance:,} of those, the only fault was a residue with no tolerance."
        )
    return sentence


def predicted_headline(rates: PesticideRates, predicted: PredictedRates) -> str:
    return (
        f"Predicted, not measured: in a {predicted.programme} survey of "
        f"{subject(rates, rates.origin)}, {predicted_share(predicted.any_residue)} of samples "
        f"would hold a residue, and {predicted_share(predicted.over_limit)} would be over a limit."
    )


def predicted_basis(predicted: PredictedRates) -> str:
    return (
        f"This leans on the surveys of {listed([food.name for food in predicted.leans_on])}. "
        "The ranges allow for the differences between surveys. The share over a limit is a rough "
        "guide, since each food has limits of its own."
    )


def rates_json(rates: PesticideRates) -> dict[str, Any]:
    """The keys `monitored`, `surveys` and `predicted_residues` of `foodrisk food`."""
    monitored, predicted = rates.monitored, rates.predicted
    return {
        "monitored": [
            {
                "id": each.substance.id,
                "name": each.substance.name,
                "rate": each.rate,
                "samples": each.samples,
                "found": each.found,
                "over_limit": each.over_limit,
                "interval": each.interval,
                "sources": [_count_json(count) for count in each.sources],
            }
            for each in (monitored.residues if monitored else ())
        ],
        "surveys": [
            {
                **_count_json(survey.any_residue),
                "names": survey.names,
                "form": rates.form,
                "origin": monitored.origin,
                "organic": monitored.organic,
                "limit": LIMITS[survey.any_residue.programme],
            }
            for survey in monitored.surveys
        ]
        if monitored
        else [],
        "predicted_residues": predicted
        and {
            "programme": PROGRAMME_NAMES[predicted.programme],
            "origin": rates.origin,
            "leans_on": [food.id for food in predicted.leans_on],
            "any_residue": asdict(predicted.any_residue),
            "over_limit": asdict(predicted.over_limit),
            "residues": [
                {"id": substance.id, "name": substance.name, **asdict(own)}
                for substance, own in predicted.residues
            ],
        },
    }


def _count_json(count: ProgrammeCount) -> dict[str, Any]:
    fields = {name: getattr(count, name) for name in count.__slots__}
    return fields | {"programme": PROGRAMME_NAMES[count.programme]}
