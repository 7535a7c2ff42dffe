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
from core.analysis.observations.catalogue import Catalogue, catalogue, to_record
from core.analysis.observations.outcome_counts import counts_with_members
from core.analysis.observations.own_results import with_own_results
from core.analysis.observations.typed_entries import named_as
from core.analysis.reviews.verdicts import Verdicts
from core.analysis.substance.answer import LATEST, SubstanceAnswer, answer_substance
from core.analysis.substance.identify import Subject, identify, identify_all
from core.analysis.substance.predictions import model_outputs
from core.analysis.substance.shelf import ShelfAnswer, answer_shelf
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import SentenceEncoder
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
    from core.analysis.label.answer import LabelAnswer
    from core.analysis.substitutes.answer import SubstitutesAnswer
    from core.analysis.substitutes.filters import Requirements
    from core.vocabulary.label.parser import Label

BATCH = 512  # queries that are encoded together


@dataclass
class _ModelCache:
    """The models extended with imported incidents, shared by all `as_user` copies."""

    models: Checkpoints
    version: int = 0  # of the workspace's incidents
    lock: threading.Lock = field(default_factory=threading.Lock)


class Analyst:
    """Answers questions from the trained models and the team's workspace.

    `models` defaults to the folder that `core.paths.checkpoints` names. `home` is the folder of the
    SQLite workspace; without it, FOODRISK_DATABASE_URL or the user's own folder is used. `encoder`
    embeds names and descriptions that the models do not know.

    The attribute `shipped` holds the models as they were loaded, and `models` adds the imported
    incidents to them. `database` is the workspace.
    """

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
        """Return a shallow copy that has this user's roles and records them as the author."""
        view = copy.copy(self)
        view.database = self.database.as_user(user)
        return view

    @property
    def observations(self) -> Observations:
        """The store of the team's test results."""
        return Observations(self.database)

    @property
    def incidents(self) -> Incidents:
        """The store of the incidents that the team has imported."""
        return Incidents(self.database)

    @property
    def models(self) -> Checkpoints:
        """The trained models, extended with the incidents of every import that is not undone.

        They are rebuilt after an import or an undo, also one made by another process.
        """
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
        """The object that imports incidents into this workspace."""
        from core.analysis.incidents.importing import Importer

        return Importer(self.shipped, self.incidents, self.encoder)

    def data_age(self) -> DataAge:
        """Return the dates up to which RASFF and openFDA have been read, and their age."""
        return data_age(self.shipped, self.database)

    def alerts(self, list_name: str, since: datetime.date | None = None) -> "ListAlerts":
        """Return the alerts for the saved list of materials called `list_name`.

        These cover what is new since the list's last review or, if `since` is given, the incidents
        from that day on.
        """
        from core.analysis.alerts.answer import list_alerts

        return list_alerts(list_name, self.models, self.database, since)

    def verdicts(self) -> Verdicts:
        """Return a reader of the experts' verdicts. Use a new one for each question or batch."""
        return Verdicts(self.database, catalogue(self.database, self.models.substances))

    def identify(self, query: str | Query) -> Subject:
        """Match a name or `Query` to a known substance, or embed it as a new one.

        The result's `status` says which happened, or that the models abstain. Raises InputError if
        the query is empty, too long or not plain text.
        """
        models = self.models
        return self._identify(query, catalogue(self.database, models.substances), models)

    def substance(self, query: str | Query) -> SubstanceAnswer:
        """Predict the foods and shelves in which a substance is likely to be found.

        `query` is a name, E number or CAS number, or `Query(name, text)` with a description. The
        answer ranks them, likeliest first, and takes the team's own results into account. If no
        prediction can be made, `abstained` is true and the rankings are empty. Raises InputError if
        the query is empty, too long or not plain text.
        """
        models = self.models  # read once, so that a concurrent import cannot mix two versions
        observed = catalogue(self.database, models.substances)
        subject = self._identify(query, observed, models)
        return next(self._answers([subject], observed, Verdicts(self.database, observed), models))

    def substances(self, queries: Sequence[str | Query]) -> Iterator[SubstanceAnswer]:
        """Yield the answer of `substance` for each query, in order.

        The encoder and the models take the queries in batches, which is much faster than a loop.
        """
        models = self.models
        observed = catalogue(self.database, models.substances)
        verdicts = Verdicts(self.database, observed)
        for start in range(0, len(queries), BATCH):
            batch = [observed.recalled(_checked(query)) for query in queries[start : start + BATCH]]
            entered = set(filter(observed.find, batch))
            subjects = identify_all(batch, models, self.encoder, entered)
            yield from self._answers(subjects, observed, verdicts, models)

    def observe(
        self,
        query: str | Query,
        place: str | Place,
        *,
        present: bool = True,
        details: Details | None = None,
        token: str | None = None,
    ) -> SubstanceAnswer:
        """Record one test result in the workspace, and return the substance's updated answer.

        `place` is a food or a shelf, by name or as a `Place`. `present` says whether the substance
        was found, and `details` adds the date, level, lot and the like. The same result with the
        same `token` is recorded once, so a call can safely be repeated. Raises InputError for an
        unknown place, and RoleError without the analyst role.
        """
        details = details or Details()
        if isinstance(place, str):
            name, place = place, resolve_place(place)
            details = details if details.material else named_as(name, place, details)
        substance = to_record(self.identify(query))
        self.observations.record(substance, place, present=present, details=details, token=token)
        return self.substance(query)

    def food(self, name: str, origin: str | None = None) -> "FoodAnswer":
        """Rank the hazards to test a food for, likeliest first.

        `origin` is the country that the food comes from. The answer includes the team's own results
        and the experts' verdicts for the food. Raises InputError for an unusable name or an unknown
        country.
        """
        from core.analysis.food import answer_food  # imported late, for a faster start

        models = self.models
        answer = answer_food(name, origin, models, self.encoder, self.database)
        (answer,) = with_own_results([answer], self.database, models)
        return replace(answer, reviews=self.verdicts().of_place(answer.place))

    def label(self, statement: "str | Label") -> "LabelAnswer":
        """Predict a product's shelf from its ingredient statement, as text or a parsed `Label`.

        The answer also scores how plausible the combination is, and how well each ingredient fits
        the others. If the models abstain, `reason` says why.
        """
        from core.analysis.label.answer import answer_label  # the parser is slow to import

        return answer_label(statement, self.models)

    def shelf(self, name: str) -> ShelfAnswer:
        """Return the typical ingredients and likely hazards of the shelf called `name`.

        A shelf is a category of retail product, such as cheese. Raises InputError if it is unknown.
        """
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
        requirements: "Requirements | None" = None,
    ) -> "SubstitutesAnswer":
        """Rank the substitutes for the ingredient `query`, best first.

        `candidates` names the ingredients to rank; by default, those with its function. `shelf`
        and `kind` keep only those used on that shelf or of that kind, such as "dairy". `variants`
        also allows other forms of the same ingredient. `label` is the ingredient statement of the
        product in which it is to be replaced. `requirements` filter by function, allergen, animal
        origin and EU status.
        """
        from core.analysis.substitutes.answer import find_substitutes  # it imports the parser

        models = self.models
        return find_substitutes(
            self._identify(query, catalogue(self.database, models.substances), models),
            models,
            candidates=candidates,
            shelf=shelf,
            kind=kind,
            variants=variants,
            label=label,
            requirements=requirements,
        )

    def _identify(self, query: str | Query, observed: Catalogue, models: Checkpoints) -> Subject:
        query = observed.recalled(_checked(query))
        return identify(query, models, self.encoder, entered=bool(observed.find(query)))

    def _answers(
        self, subjects: list[Subject], observed: Catalogue, verdicts: Verdicts, models: Checkpoints
    ) -> Iterator[SubstanceAnswer]:
        for subject, outputs in zip(subjects, model_outputs(subjects, models), strict=True):
            tallies = counts_with_members(subject.query, observed, self.database, models)
            latest = self.observations.of(observed.stored_with_members(subject.query), LATEST)
            answer = answer_substance(subject, outputs, tallies, latest, models)
            yield replace(answer, reviews=verdicts.of_substance(subject.query))


def _checked(query: str | Query) -> Query:
    return Query.checked(query) if isinstance(query, str) else Query.checked(query.name, query.text)
