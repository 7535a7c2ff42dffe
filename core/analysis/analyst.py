"""The public Python API. The dashboard and the command line only format what this returns."""

import copy
import datetime
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from core import paths
from core.analysis.alerts.data_age import DataAge, data_age
from core.analysis.label.answer import LabelAnswer, answer_label
from core.analysis.observations.catalogue import Catalogue, catalogue, to_record
from core.analysis.observations.outcome_counts import counts_by_place
from core.analysis.observations.own_results import with_own_results
from core.analysis.observations.typed_entries import named_as
from core.analysis.reviews.verdicts import Verdicts
from core.analysis.substance.answer import LATEST, SubstanceAnswer, answer_substance
from core.analysis.substance.identify import Subject, identify, identify_all
from core.analysis.substance.shelf import ShelfAnswer, answer_shelf
from core.analysis.substitutes.answer import SubstitutesAnswer, find_substitutes
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import SentenceEncoder
from core.vocabulary.label.parser import Label
from core.vocabulary.places import Place, resolve_place
from core.vocabulary.query import Query
from core.workspace.access.users import User
from core.workspace.database import open_database
from core.workspace.entries import Details
from core.workspace.incidents.store import Incidents
from core.workspace.observations.store import Observations

if TYPE_CHECKING:
    from core.analysis.alerts.answer import ListAlerts
    from core.analysis.food.answer import FoodAnswer
    from core.analysis.incidents.importing import Importer

BATCH = 512


@dataclass
class _ModelCache:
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
        self._extended = _ModelCache(self.shipped)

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
                from core.analysis.incidents.extension import (
                    extended,  # most commands start without it
                )

                self._extended.models = extended(self.shipped, self.incidents, self.encoder)
                self._extended.version = version
            return self._extended.models

    @property
    def importer(self) -> "Importer":
        from core.analysis.incidents.importing import Importer

        return Importer(self.shipped, self.incidents, self.encoder)

    def data_age(self) -> DataAge:
        """How far RASFF and openFDA have been read, and whether that is over 90 days ago."""
        return data_age(self.shipped, self.database)

    def alerts(self, list_name: str, since: datetime.date | None = None) -> "ListAlerts":
        """What is new for a saved list since its last review, or among incidents from `since`."""
        from core.analysis.alerts.answer import list_alerts

        return list_alerts(list_name, self.models, self.database, since)

    def verdicts(self) -> Verdicts:
        """The experts' verdicts, for one question or batch."""
        return Verdicts(self.database, catalogue(self.database, self.models.substances))

    def identify(self, query: str | Query) -> Subject:
        models = self.models
        return self._identify(query, catalogue(self.database, models.substances), models)

    def substance(self, query: str | Query) -> SubstanceAnswer:
        """The shelves and foods for a name, or for `Query(name, text)`."""
        models = self.models  # once, so that an import cannot move a substance mid-answer
        observed = catalogue(self.database, models.substances)
        subject = self._identify(query, observed, models)
        return self._answer(subject, observed, Verdicts(self.database, observed), models)

    def substances(self, queries: Sequence[str | Query]) -> Iterator[SubstanceAnswer]:
        """`substance` for each query, in order, and much faster for new names and texts."""
        models = self.models
        observed = catalogue(self.database, models.substances)
        verdicts = Verdicts(self.database, observed)
        for start in range(0, len(queries), BATCH):
            batch = [observed.recalled(_checked(query)) for query in queries[start : start + BATCH]]
            entered = set(filter(observed.find, batch))
            for subject in identify_all(batch, models, self.encoder, entered):
                yield self._answer(subject, observed, verdicts, models)

    def observe(
        self,
        query: str | Query,
        place: str | Place,
        *,
        present: bool = True,
        details: Details | None = None,
        token: str | None = None,
    ) -> SubstanceAnswer:
        """Record one result for a shelf or a food, and return the refined answer.

        The same result with the same `token` is recorded once, so a call can safely be repeated.
        """
        details = details or Details()
        if isinstance(place, str):
            name, place = place, resolve_place(place)
            details = details if details.material else named_as(name, place, details)
        substance = to_record(self.identify(query))
        self.observations.record(substance, place, present=present, details=details, token=token)
        return self.substance(query)

    def food(self, name: str, origin: str | None = None) -> "FoodAnswer":
        """The hazards to test a food for, and what the team has found in it."""
        from core.analysis.food import answer_food  # a substance's answer need not wait for it

        models = self.models
        answer = answer_food(name, origin, models, self.encoder, self.database)
        (answer,) = with_own_results([answer], self.database, models)
        return replace(answer, reviews=self.verdicts().of_place(answer.place))

    def label(self, statement: str | Label) -> LabelAnswer:
        """An ingredient statement's shelf, its plausibility and what does not belong."""
        return answer_label(statement, self.models)

    def shelf(self, name: str) -> ShelfAnswer:
        """The ingredients and hazards that are likely on a shelf."""
        answer = answer_shelf(name, self.models)
        return replace(answer, reviews=self.verdicts().of_place(Place("shelf", answer.shelf)))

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
            self._identify(query, catalogue(self.database, models.substances), models),
            models,
            candidates=candidates,
            shelf=shelf,
            kind=kind,
            variants=variants,
            label=label,
        )

    def _identify(self, query: str | Query, observed: Catalogue, models: Checkpoints) -> Subject:
        query = observed.recalled(_checked(query))
        return identify(query, models, self.encoder, entered=bool(observed.find(query)))

    def _answer(
        self, subject: Subject, observed: Catalogue, verdicts: Verdicts, models: Checkpoints
    ) -> SubstanceAnswer:
        store, stored = self.observations, observed.stored(subject.query)
        tallies = counts_by_place(stored, self.database, models)
        answer = answer_substance(subject, tallies, store.of(stored, LATEST), models)
        return replace(answer, reviews=verdicts.of_substance(subject.query))


def _checked(query: str | Query) -> Query:
    return Query.checked(query) if isinstance(query, str) else Query.checked(query.name, query.text)
