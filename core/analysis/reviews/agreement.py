"""Where experts disagree, and how often they agree with the model."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.workspace.reviews.store import Panel, Prediction, Verdict

Outcome = Verdict | Literal["split"]

HIGH = 20  # down to this rank, the model puts a prediction forward
BANDS = ("Ranked 1 to 5", f"Ranked 6 to {HIGH}", f"Ranked below {HIGH}", "Already on record")
_Z = 1.959964  # for 95%


@dataclass(frozen=True, slots=True)
class Rate:
    """Each prediction counts once, since verdicts on the same one are not independent."""

    plausible: int
    implausible: int
    unsure: int
    split: int

    @property
    def decided(self) -> int:
        return self.plausible + self.implausible

    @property
    def share(self) -> float | None:
        return self.plausible / self.decided if self.decided else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, which stays sensible for a handful of verdicts."""
        if not (size := self.decided):
            return None
        centre = self.plausible + _Z**2 / 2
        half = _Z * math.sqrt(self.plausible * self.implausible / size + _Z**2 / 4)
        return (
            (centre - half) / (size + _Z**2) if self.plausible else 0.0,
            (centre + half) / (size + _Z**2) if self.implausible else 1.0,
        )


@dataclass(frozen=True, slots=True)
class Agreement:
    with_model: Rate  # on high-ranked predictions with no record behind them
    by_band: dict[str, Rate]
    by_expert: dict[str, Rate]  # on the same predictions as `with_model`
    compared: int  # predictions that two or more experts have decided
    disputed: tuple[Panel, ...]  # those of them that are both plausible and implausible


def outcome(panel: Panel) -> Outcome:
    """The majority of those who decided."""
    votes = Counter(each.verdict for each in panel)
    if votes["plausible"] != votes["implausible"]:
        return "plausible" if votes["plausible"] > votes["implausible"] else "implausible"
    return "split" if votes["plausible"] else "unsure"


def is_disputed(panel: Panel) -> bool:
    return {"plausible", "implausible"} <= {each.verdict for each in panel}


def agreement(panels: Sequence[Panel]) -> Agreement:
    """A prediction is banded as it stood at its first standing verdict."""
    bands: dict[str, list[Panel]] = {band: [] for band in BANDS}
    for panel in panels:
        bands[_band(panel[0].prediction)].append(panel)
    put_forward = [*bands[BANDS[0]], *bands[BANDS[1]]]
    experts: dict[str, list[Panel]] = {}
    for review in (each for panel in put_forward for each in panel):
        experts.setdefault(review.author, []).append((review,))
    return Agreement(
        _rate(put_forward),
        {band: _rate(own) for band, own in bands.items() if own},
        {name: _rate(own) for name, own in sorted(experts.items())},
        sum(sum(each.verdict != "unsure" for each in panel) > 1 for panel in panels),
        tuple(filter(is_disputed, panels)),
    )


def _band(prediction: Prediction) -> str:
    if prediction.records:
        return BANDS[3]
    return BANDS[(prediction.rank > 5) + (prediction.rank > HIGH)]


def _rate(panels: Sequence[Panel]) -> Rate:
    counts = Counter(map(outcome, panels))
    return Rate(counts["plausible"], counts["implausible"], counts["unsure"], counts["split"])
