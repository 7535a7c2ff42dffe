"""A sampling plan's numbered samples, which its form and its download share."""

import base64
import secrets
import string
from dataclasses import dataclass

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.outlook import sampling_plan
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.identify import identity
from core.models.checkpoints import Checkpoints
from core.vocabulary.places import Place, PlaceKind
from core.workspace.database import Database
from core.workspace.entries import digest, plan_number
from core.workspace.observations.store import Observations, Search


@dataclass(frozen=True, slots=True)
class PlannedSample:
    round: str  # such as "FR-7K2QD4"
    order: int  # within the round, from 1
    place: Place

    @property
    def number(self) -> str:
        return f"{self.round}-{self.order:02}"


def planned_samples(
    answer: SubstanceAnswer, kind: PlaceKind, samples: int, models: Checkpoints, database: Database
) -> list[PlannedSample]:
    """The next round of `sampling_plan`, with a number for each sample.

    The numbers depend only on what the plan was made from. Asking again, in any process and for
    any number of samples, gives the same ones until the substance's results or the model change.
    """
    query = answer.subject.query
    stored = catalogue(database, models.substances).stored(query)
    latest = [each.id for each in Observations(database).search(Search(stored, history=True), 1)]
    outcomes = sorted((place.kind, place.id, counts) for place, counts in answer.tallies.items())
    model = answer.model_version, answer.coverage
    stamp = digest(identity(query, models.substances), kind, latest, outcomes, model)
    name = "FR-" + base64.b32encode(bytes.fromhex(stamp)).decode()[:6]
    places = sampling_plan(answer, kind, samples, models)
    return [PlannedSample(name, order, place) for order, place in enumerate(places, start=1)]


def copy_code() -> str:
    """Letters that end the sample numbers of one download, so that no two downloads share any."""
    return "".join(secrets.choice(string.ascii_uppercase) for _ in range(5))


def recorded_numbers(round_name: str, database: Database) -> set[str]:
    """The sample numbers of a round that have a standing result."""
    found = Observations(database).search(Search(words=round_name))
    return {plan_number(each.details.reference) for each in found}
