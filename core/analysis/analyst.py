"""The public Python API. The dashboard and the command line only format what this returns."""

import copy
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from core import paths
from core.analysis.identify import Subject, identify, identify_all, identity, likely_typo_of
from core.analysis.label import LabelAnswer, answer_label
from core.analysis.shelf import ShelfAnswer, answer_shelf
from core.analysis.substance import SubstanceAnswer, answer_substance
from core.analysis.substitutes import SubstitutesAnswer, find_substitutes
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.encoder import SentenceEncoder
from core.vocabulary.label_parser import Label
from core.vocabulary.places import Place, resolve_place
from core.vocabulary.query import Query
from core.workspace.database import open_database
from core.workspace.incidents import Incidents
from core.workspace.observations import Observations
from core.workspace.users import User

if TYPE_CHECKING:
    from core.analysis.food_answer import FoodAnswer
    from core.analysis.importing import Importer

BATCH = 512
Observed = dict[tuple[str, str], list[Query]]  # stored substances, by identity


@dataclass
class _Extended:
    """The models with imports counted in. Every user's view of one Analyst shares it."""

    models: Checkpoints
    version: int = 0  # of the workspace's incidents
    lock: threading.Lock = field(default_factory=threading.Lock)


class Analyst:
    """Trained models and a workspace. Both default to the user's own; see `core.paths`."""

    def __init__(
        self,
        models: Checkpoints | None = None,
        home: Path | None = None,
        encoder: SentenceEncoder | None = None,
    ) -> None:
        self.shipped = models or Checkpoints(paths.checkpoints())
        self.database = open_database(home)
        self.encoder = encoder or SentenceEncoder()
        self._extended = _Extended(self.shipped)

    def as_user(self, user: User) -> "Analyst":
        """A cheap view that has this user's rights, and signs entries with their name."""
        view = copy.copy(self)
        view.database = self.database.as_user(user)
        return view

    @property
    def observations(self) -> Observations:
        return Observations(self.database)

    @property
    def incidents(self) -> Incidents:
        return Incidents(self.database)

    @property
    def models(self) -> Checkpoints:
        """The checkpoints with the standing imports counted in, whichever process made them."""
        with self._extended.lock:
            if (version := self.incidents.version()) != self._extended.version:
                from core.analysis.extension import extended  # most commands start without it

                self._extended.models = extended(self.shipped, self.incidents, self.encoder)
                self._extended.version = version
            return self._extended.models

    @property
    def importer(self) -> "Importer":
        from core.analysis.importing import Importer

        return Importer(self.shipped, self.incidents, self.encoder)

    def identify(self, query: str | Query) -> Subject:
        models = self.models
        return identify(_recalled(query, self._observed(models), models), models, self.encoder)

    def substance(self, query: str | Query) -> SubstanceAnswer:
        """The shelves and foods for a name, or for `Query(name, text)`."""
        models = self.models  # once, so that an import cannot move a substance mid-answer
        observed = self._observed(models)
        subject = identify(_recalled(query, observed, models), models, self.encoder)
        return self._answer(subject, observed, models)

    def substances(self, queries: Sequence[str | Query]) -> Iterator[SubstanceAnswer]:
        """`substance` for each query, in order, and much faster for new names and texts."""
        models = self.models
        observed = self._observed(models)
        for start in range(0, len(queries), BATCH):
            batch = [_recalled(query, observed, models) for query in queries[start : start + BATCH]]
            for subject in identify_all(batch, models, self.encoder):
                yield self._answer(subject, observed, models)

    def observe(
        self, query: str | Query, place: str | Place, *, present: bool = True
    ) -> SubstanceAnswer:
        """Record one result for a shelf or a food, and return the refined answer."""
        place = resolve_place(place) if isinstance(place, str) else place
        subject = self.identify(query)
        if subject.reason:
            raise InputError(f"Nothing was recorded. {subject.reason}")
        if meant := likely_typo_of(subject):
            raise InputError(
                f"Nothing was recorded: did you mean {meant.name}? If not, add a description."
            )
        stored = Query(subject.substance.name) if subject.substance else subject.query
        self.observations.record(stored, place, present=present)
        return self.substance(query)

    def food(self, name: str, origin: str | None = None) -> "FoodAnswer":
        """The hazards to test a food for."""
        from core.analysis.food import answer_food  # a substance's answer need not wait for it

        return answer_food(name, origin, self.models, self.encoder)

    def label(self, statement: str | Label) -> LabelAnswer:
        """An ingredient statement's shelf, its plausibility and what does not belong."""
        return answer_label(statement, self.models)

    def shelf(self, name: str) -> ShelfAnswer:
        """The ingredients and hazards that are likely on a shelf."""
        return answer_shelf(name, self.models)

    def substitutes(
        self,
        query: str | Query,
        *,
        candidates: Sequence[str] = (),
        shelf: str | None = None,
        kind: str | None = None,
        variants: bool = False,
        label: str | None = None,
    ) -> SubstitutesAnswer:
        """Ingredients that are used and described alike, best first, or best for a label."""
        models = self.models
        return find_substitutes(
            identify(_recalled(query, self._observed(models), models), models, self.encoder),
            models,
            candidates=candidates,
            shelf=shelf,
            kind=kind,
            variants=variants,
            label=label,
        )

    def _observed(self, models: Checkpoints) -> Observed:
        """The workspace's substances, grouped by what they are in today's vocabulary."""
        groups: Observed = {}
        for stored in self.observations.substances():
            groups.setdefault(identity(stored, models.substances), []).append(stored)
        return groups

    def _answer(self, subject: Subject, observed: Observed, models: Checkpoints) -> SubstanceAnswer:
        stored = observed.get(identity(subject.query, models.substances), [])
        return answer_substance(subject, self.observations.of(stored), models)


def _checked(query: str | Query) -> Query:
    return Query.checked(query) if isinstance(query, str) else Query.checked(query.name, query.text)


def _recalled(query: str | Query, observed: Observed, models: Checkpoints) -> Query:
    """A new name that was observed with a description keeps that description."""
    query = _checked(query)
    stored = observed.get(identity(query, models.substances), [])
    if query.text or not stored or models.substances.resolve(query.name):
        return query
    return Query(query.name, max((each.text for each in stored), key=len))
