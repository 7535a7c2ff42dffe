"""The answer to "how often does this food hold each pesticide?"."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from core.vocabulary.foods import Food
from core.vocabulary.substances import Substance

CONFIDENCE = 0.9  # of every interval
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def wilson_interval(positive: int, samples: int) -> tuple[float, float]:
    """Return Wilson's interval for a share. It allows for sampling error and nothing else."""
    centre = (positive + _Z**2 / 2) / (samples + _Z**2)
    margin = _Z * math.sqrt(positive * (1 - positive / samples) + _Z**2 / 4) / (samples + _Z**2)
    return centre - margin if positive else 0.0, centre + margin if positive < samples else 1.0


@dataclass(frozen=True, slots=True)
class ProgrammeCount:
    """What one programme found of one residue, or of any, counted in samples."""

    programme: str  # "UK" or "US"
    years: tuple[int, ...]  # in which it was sought
    samples: int  # tested for it
    found: int
    over_limit: int  # the limit of that country and time
    no_tolerance: int  # those of `over_limit` where the US allowed no residue at all
    last_found: int | None  # a year

    @property
    def over_set_limit(self) -> int:
        """The samples over a limit that was a figure, so that a mere trace does not count."""
        return self.over_limit - self.no_tolerance


@dataclass(frozen=True, slots=True)
class MonitoredResidue:
    """One residue's counts, added up over the programmes that sought it."""

    substance: Substance  # one that the vocabulary lacks goes by the survey's name
    sources: tuple[ProgrammeCount, ...]

    @property
    def samples(self) -> int:
        return sum(each.samples for each in self.sources)

    @property
    def found(self) -> int:
        return sum(each.found for each in self.sources)

    @property
    def over_limit(self) -> int:
        return sum(each.over_limit for each in self.sources)

    @property
    def rate(self) -> float:
        """The share of the samples tested for it in which it was found."""
        return self.found / self.samples

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.found, self.samples)

    @property
    def last_found(self) -> int:
        return max(each.last_found or 0 for each in self.sources)


@dataclass(frozen=True, slots=True)
class SurveySummary:
    """One programme's samples of a food."""

    names: tuple[str, ...]  # of its surveys
    any_residue: ProgrammeCount  # disinfectants aside


@dataclass(frozen=True, slots=True)
class Monitored:
    """Counts from real samples. Nothing here is predicted."""

    origin: str | None  # None if the samples are from every origin
    organic: bool  # whether these are the organic samples, or all the others
    surveys: tuple[SurveySummary, ...]
    residues: tuple[MonitoredResidue, ...]  # those that were found, commonest first

    @property
    def samples(self) -> int:
        return sum(each.any_residue.samples for each in self.surveys)


@dataclass(frozen=True, slots=True)
class PredictedShare:
    """The expected share of samples, and the range that a survey's true share should lie in."""

    rate: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class PredictedRates:
    """What a survey that was never made would find, in samples that are not organic."""

    programme: str  # whose methods and limits the survey would have
    leans_on: tuple[Food, ...]  # the nearest surveyed foods, which may include the food itself
    any_residue: PredictedShare
    over_limit: PredictedShare  # any residue
    residues: tuple[tuple[Substance, PredictedShare], ...]  # likeliest first


@dataclass(frozen=True, slots=True)
class PesticideRates:
    """A food's pesticide residue rates, as monitored or predicted. With neither, see `reason`."""

    food: Food | None = None
    form: str = ""  # such as "canned"; empty for the food as it usually is, fresh or frozen
    origin: str | None = None  # the one asked about
    monitored: Monitored | None = None
    predicted: PredictedRates | None = None  # for a food or origin with few samples or none
    reason: str = ""


@dataclass(frozen=True, slots=True)
class BreachRate:
    """The share of a food's samples with any residue over its UK limit: the EU's until 2020."""

    rate: float
    subject: str  # the food, its form and any origin, in words
    counted: ProgrammeCount | None  # None if the rate is predicted
