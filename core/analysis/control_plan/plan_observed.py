"""What the team's own results add to a material's test plan."""

from dataclasses import dataclass, field

from core.analysis.control_plan import ratings
from core.analysis.food.answer import FoodAnswer, OwnResult
from core.analysis.food.describe_food import own_result
from core.analysis.materials.decisions import hazard_of
from core.analysis.substance.describe_substance import listed
from core.vocabulary.substances import Substance, Substances
from core.workspace.observations.tallies import MOST_FOR_A_LOT, ONE

NAMED = 3  # members of a group of hazards
# One lot never weighs this much, however many of its samples are tested.
FIND_BANDS = ((MOST_FOR_A_LOT * ONE, 5), (1, 4), (0, 0))
OWN_METHOD = (
    "A hazard that your team has found in the food, from any origin and at any date, is always "
    "listed. Its likelihood is at least 4, or 5 once the finds weigh 3, unless their share of the "
    "weight of all its results earns less on the bands for a predicted share. A lot with n samples "
    "of one result weighs 3n / (n + 2). Absences, and finds that name only the food's shelf, are "
    "shown but never move a rating. No predicted share is changed."
)


@dataclass(frozen=True, slots=True)
class OwnEvidence:
    """The results for one hazard, or for the members of a group such as the Sudan dyes."""

    hazard: Substance
    in_food: list[OwnResult] = field(default_factory=list)
    on_shelf: list[OwnResult] = field(default_factory=list)

    @property
    def likelihood(self) -> int:
        """Zero with no find. Members are tested together, so their counts do not add up."""
        return max(map(_likelihood, self.in_food), default=0)

    def note(self, predicted: int) -> str:
        """`predicted` is the likelihood without these results."""
        parts = [
            f"{where}: {listed([self._named(each) for each in results[:NAMED]])}."
            for where, results in (("In this food", self.in_food), ("On its shelf", self.on_shelf))
            if results
        ]
        if self.likelihood > predicted:
            parts.append(f"This raises the likelihood from {predicted} to {self.likelihood}.")
        return " ".join(parts)

    def _named(self, result: OwnResult) -> str:
        member = f"{result.substance.name} " * (result.substance.id != self.hazard.id)
        return member + own_result(result.counts)


def own_evidence(answer: FoodAnswer, substances: Substances) -> dict[str, OwnEvidence]:
    groups: dict[str, OwnEvidence] = {}

    def group(result: OwnResult) -> OwnEvidence:
        hazard = hazard_of(result.substance.name, result.substance.id, substances)
        return groups.setdefault(hazard.id, OwnEvidence(hazard))

    for result in answer.observed:
        group(result).in_food.append(result)
    for result in answer.found_on_shelf:
        group(result).on_shelf.append(result)
    return groups


def hazard_id(substance: Substance, substances: Substances) -> str:
    """Of the line under which a plan lists the substance."""
    return hazard_of(substance.name, substance.id, substances).id


def _likelihood(result: OwnResult) -> int:
    found, not_found = result.counts.present_weight, result.counts.absent_weight
    by_share = ratings.level(found / (found + not_found), ratings.SHARE_BANDS)
    return min(ratings.level(found, FIND_BANDS), by_share)
