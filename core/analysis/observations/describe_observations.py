"""Observations as plain sentences, the same on a page and in a terminal."""

from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import counted, some_of
from core.vocabulary.places import Place

NAMED = 5
HOW_SAMPLES_COUNT = (
    "Samples of one lot tend to agree, so they count for less: 2 count as 1.5, 10 as 2.5, and no "
    "number as more than 3. Record different lots apart."
)


def place_title(place: Place) -> str:
    gone = ", no longer listed" * (place.position is None)
    return f"{place.name} ({place.kind}{gone})"


def own_finds(answer: SubstanceAnswer) -> str:
    """Where the team has found the substance. Empty if it has not looked."""
    ranked = sorted(answer.tallies.items(), key=lambda pair: (-pair[1].present, pair[0].name))
    found = [
        f"{place.name} ({counts.present:,} of {counts.present + counts.absent:,})"
        for place, counts in ranked
        if counts.present
    ]
    absent = [place.name for place, counts in ranked if not counts.present]
    sentences = [
        f"{opening} {some_of(names, NAMED)}."
        for opening, names in (("Found in", found), ("Looked for and not found in", absent))
        if names
    ]
    if gone := sum(c.present + c.absent for place, c in ranked if place.position is None):
        sentences.append(
            f"The prediction leaves out {counted(gone, 'observation')} whose food or shelf is no "
            "longer listed, until corrected."
        )
    return " ".join(sentences)
