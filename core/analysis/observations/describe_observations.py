"""Observations as plain sentences, the same on a page and in a terminal."""

from core.analysis.observations.outcomes import amount, judged
from core.analysis.substance.answer import SubstanceAnswer
from core.models.checkpoints import Checkpoints
from core.vocabulary.places import Place
from core.wording import counted, some_of
from core.workspace.database import Database
from core.workspace.entries import OTHER_MATERIAL, Observation
from core.workspace.observations.tallies import Counts

NAMED = 5
HOW_SAMPLES_COUNT = (
    "Samples of one lot tend to agree, so they count for less: 2 count as 1.5, 10 as 2.5, and no "
    "number as more than 3. Record different lots apart."
)


def place_title(place: Place) -> str:
    if place == OTHER_MATERIAL:
        return "a listed material"
    gone = ", no longer listed" if place.position is None else ""
    return f"{place.name} ({place.kind}{gone})"


def stored_result(observation: Observation, database: Database, models: Checkpoints) -> str:
    """Sentences that repeat all that is stored of an observation, and give its outcome."""
    ((_, substance, judgement),) = judged([observation], database, models)
    details, place = observation.details, observation.place
    result = "present" if observation.present else "absent"
    if details.level is not None:
        bound = "more than " if details.at_least else ""
        result += f" at {bound}{amount(details.level, details.unit)}"
    elif details.loq is not None and not observation.present:
        result += f" (below {amount(details.loq, details.unit)})"
    named = {
        "material": "" if details.material.casefold() == place.name else details.material,
        "supplier": details.supplier,
        "item code": details.code,
        "origin": details.origin,
        "lot": details.lot,
        "sample number": details.reference,
        "verdict": details.verdict,
        "note": details.note and f"“{details.note}”",
    }
    facts = [counted(details.samples, "sample"), f"dated {observation.date}"]
    facts += [f"{name} {value}" for name, value in named.items() if value]
    text = f"{substance.name} {result} in {place_title(place)}; {', '.join(facts)}."
    if observation.present:
        text += f" Outcome: {judgement.text}."
    elif judgement.limit is not None:
        text += f" Limit: {judgement.limit_text}."
    return f"{text} {judgement.note}".strip()


def outcome_counts(counts: Counts) -> str:
    """For example "1 breach, 12 within the limit, 3 absent". Empty with no observation."""
    parts = {
        "breach" if counts.breaches == 1 else "breaches": counts.breaches,
        "found with no limit known": counts.incidents - counts.breaches,
        "within the limit": counts.within,
        "absent": counts.absent,
    }
    return ", ".join(f"{count:,} {words}" for words, count in parts.items() if count)


def observed(counts: Counts) -> str:
    """A suffix for a chart's label, such as " (observed: 1 breach, 3 absent)". It may be empty."""
    words = outcome_counts(counts).replace(" with no limit known", "")
    return f" (observed: {words})" if words else ""


def own_finds(answer: SubstanceAnswer) -> str:
    """The team's outcomes for the substance, breaches first. Empty if it has not looked."""
    ranked = sorted(
        answer.tallies.items(),
        key=lambda pair: (-pair[1].breaches, -pair[1].incidents, -pair[1].present, pair[0].name),
    )
    found, within, absent = [], [], []
    for place, counts in ranked:
        tested = counts.present + counts.absent
        if counts.breaches or (counts.incidents and counts.within):
            found.append(f"{place.name} ({outcome_counts(counts)})")
        elif counts.incidents:
            found.append(f"{place.name} ({counts.present:,} of {tested:,})")
        elif counts.within:
            within.append(f"{place.name} ({counted(tested, 'result')})")
        else:
            absent.append(place.name)
    groups = {
        "Found in": found,
        "Within its limit, and so no incident, in": within,
        "Looked for and not found in": absent,
    }
    sentences = [f"{start} {some_of(names, NAMED)}." for start, names in groups.items() if names]
    unlisted = (c for place, c in ranked if place.position is None and place != OTHER_MATERIAL)
    if gone := sum(c.present + c.absent for c in unlisted):
        sentences.append(
            f"The prediction leaves out {counted(gone, 'observation')} whose food or shelf is no "
            "longer listed, until corrected."
        )
    return " ".join(sentences)
