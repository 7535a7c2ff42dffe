"""What should each of these materials be tested for, and what has changed since last time?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from core.analysis.control_plan.plan import PlanLine, make_plan
from core.analysis.control_plan.plan_observed import hazard_id
from core.analysis.food import answer_foods
from core.analysis.materials.decisions import (
    CurrentDecisions,
    Settings,
    current_decisions,
    hazard_of,
)
from core.analysis.materials.identity import key_of
from core.analysis.materials.lists import list_name, saved_list, to_saved
from core.analysis.materials.reading import ReadRow, read_rows
from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.own_results import with_own_results
from core.analysis.reviews.verdicts import Verdicts
from core.analysis.screening.changes import ScreeningChange, changes_since
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.common.manifest import digest
from core.sources.materials import MaterialList
from core.vocabulary.places import Place
from core.vocabulary.substances import Substances
from core.workspace.database import Database
from core.workspace.materials.store import (
    Decision,
    MaterialLists,
    SavedLine,
    SavedScreening,
)
from core.workspace.reviews.store import Panel

__all__ = ["Screening", "record", "saved_list", "screen", "with_verdicts"]


@dataclass(frozen=True, slots=True)
class LoggedDecision:
    decision: Decision
    state: str


@dataclass(frozen=True, slots=True)
class Screening:
    name: str
    source: str
    made_at: datetime
    model_version: str
    cutoff: str
    coverage: str  # the cut-off of the shipped counts and what imports add, in words
    settings: Settings
    rows: Sequence[ReadRow]  # every row of the list, in its order
    plan: Sequence[PlanLine]  # most pressing first
    log: Sequence[LoggedDecision]  # every decision ever taken on the list, oldest first
    since: SavedScreening | None
    changes: Sequence[ScreeningChange]
    standing: CurrentDecisions


def screen(
    name: str,
    materials: MaterialList,
    models: Checkpoints,
    encoder: Encoder,
    database: Database,
    since: int | None = None,
) -> Screening:
    """Screen a list under the decisions saved with its name. This writes nothing: see `record`.

    Changes are counted from the saved screening `since`, or from none for 0. The default
    is the last screening of a different list, so that saving or reopening changes nothing.
    """
    name, lists = list_name(name), MaterialLists(database)
    standing = current_decisions(name, materials.materials, database, models.substances)
    rows = read_rows(materials.materials, standing, models, encoder)
    rows = _with_observations(rows, models, encoder, database)
    plan = make_plan(rows, standing, models)
    saved = lists.screenings(name)
    if since is None:
        earlier = _last_different(saved, materials, lists)
    elif not (earlier := next((each for each in saved if each.id == since), None)) and since:
        raise InputError(f"The list “{name}” has no screening number {since}.")
    changes: Sequence[ScreeningChange] = ()
    if earlier:
        saved_rows, saved_lines = lists.materials(earlier.id), lists.lines(earlier.id)
        changes = changes_since(
            saved_rows, saved_lines, rows, plan, standing.rows, models.substances
        )
        itself = saved_rows == [to_saved(row.material, row.read_as) for row in rows]
        if since is None and len(saved) == 1 and itself and not changes:
            earlier = None
    return Screening(
        name=name,
        source=materials.source,
        made_at=datetime.now(UTC),
        model_version=models.manifest.version,
        cutoff=models.cutoff,
        coverage=models.coverage,
        settings=standing.settings,
        rows=rows,
        plan=with_verdicts(plan, database, models.substances),
        log=[LoggedDecision(each, standing.state(at)) for at, each in enumerate(standing.log)],
        since=earlier,
        changes=changes,
        standing=standing,
    )


def with_verdicts(
    plan: Sequence[PlanLine], database: Database, substances: Substances
) -> list[PlanLine]:
    """The same lines in the same order, each with the verdicts that now stand."""
    verdicts = Verdicts(database, catalogue(database, substances))
    panels: dict[tuple[Place | None, str], tuple[Panel, ...]] = {}
    for place in {line.place for line in plan}:
        for key, panel in verdicts.of_place(place).items() if place else ():
            listed_as = place, hazard_of(key, key, substances).id
            panels[listed_as] = *panels.get(listed_as, ()), panel
    return [
        replace(line, reviews=panels.get((line.place, line.finding.hazard.id), ())) for line in plan
    ]


def record(screening: Screening, database: Database) -> None:
    """Keep a screening to compare later ones with. The same result twice is kept once."""
    materials = [to_saved(row.material, row.read_as) for row in screening.rows]
    lines = [
        SavedLine(line.row.material.row, hazard.name, hazard.id, line.rating, line.score)
        for line in screening.plan
        for hazard in [line.finding.hazard]
    ]
    about = [screening.source, screening.model_version, screening.cutoff]
    MaterialLists(database).record(
        screening.name,
        materials,
        lines,
        source=screening.source,
        model_version=screening.model_version,
        cutoff=screening.cutoff,
        digest=digest([*about, *map(repr, [*materials, *lines])]),
    )


def _last_different(
    saved: Sequence[SavedScreening], materials: MaterialList, lists: MaterialLists
) -> SavedScreening | None:
    """The latest screening of other rows, or the first one if the rows have never changed."""
    keys = set(map(key_of, materials.materials))
    different = (each for each in saved if set(map(key_of, lists.materials(each.id))) != keys)
    return next(different, saved[-1] if saved else None)


def _with_observations(
    rows: Sequence[ReadRow], models: Checkpoints, encoder: Encoder, database: Database
) -> list[ReadRow]:
    """A hazard that the team has found may lie far down the ranking, so it is fetched too."""
    asked = {(each.query, each.origin): each for row in rows for each in row.answers}
    own = with_own_results(list(asked.values()), database, models.substances)
    answers = dict(zip(asked, own, strict=True))
    for query, answer in answers.items():
        found = {hazard_id(each.substance, models.substances) for each in answer.found}
        if found:
            below = answer_foods([query], models, encoder, 0)[0].hazards[len(answer.hazards) :]
            more = (each for each in below if hazard_id(each.substance, models.substances) in found)
            answers[query] = replace(answer, hazards=(*answer.hazards, *more))
    return [
        replace(row, answers=tuple(answers[each.query, each.origin] for each in row.answers))
        for row in rows
    ]
