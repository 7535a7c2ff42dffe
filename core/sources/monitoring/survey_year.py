"""What every reader of a monitoring programme returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.vocabulary.countries import countries

# A result is one of these. Each implies the ones before it, so that the result for a residue
# with several analytes is the greatest of theirs.
NOT_SOUGHT, SOUGHT, FOUND, FOUND_WITH_NO_TOLERANCE, OVER_LIMIT = range(5)


@dataclass(frozen=True, slots=True)
class SurveySample:
    survey: str  # the programme's name for the commodity
    description: str  # what the programme records of the sample's type and variety
    origin: str  # empty if it is unknown, or is not one country
    organic: bool


@dataclass(frozen=True)
class SurveyYear:
    """One programme's samples of one year, with a result for each sample and analyte."""

    programme: str  # "UK" or "US"
    year: int
    samples: list[SurveySample]
    analytes: list[str]  # in the programme's words; empty for one that it does not name
    results: NDArray[np.uint8]  # (samples, analytes)


def single_country(text: str) -> str:
    """Return the country's current name, or "" if the text names none or several."""
    named = countries(text)
    return named[0] if len(named) == 1 else ""
