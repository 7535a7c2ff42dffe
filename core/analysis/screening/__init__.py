"""What should each of these materials be tested for, and what has changed since last time?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from core.analysis.food import answer_foods
from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.own_results import with_own_results
from core.analysis.reviews.verdicts import Verdicts
from core.analysis.screening.changes import ScreeningChange, changes_since
from core.analysis.screening.decisions import CurrentDecisions, Settings, hazard_of, list_name
from core.analysis.screening.plan import PlanLine, make_plan
from core.analysis.screening.plan_observed import hazard_id
from core.analysis.screening.reading import ReadRow, read_rows
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.common.manifest import digest
from core.sources.materials import Material, MaterialList
from core.vocabulary.places import Place
from core.vocabulary.substances import Substances
from core.workspace.database import Database
from core.workspace.materials.store import (
    Decision,
    MaterialLists,
    SavedLine,
    SavedMaterial,
    SavedScreening,
)
from core.workspace.reviews.store import Panel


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

    Changes are counted from the saved screening `since`, by default the latest; 0 means none.
    """
    name, lists = list_name(name), MaterialLists(database)
    standing = CurrentDecisions(lists.decisions(name), models.substances)
    rows = read_rows(materials.materials, standing, models, encoder)
    rows = _with_observations(rows, models, encoder, database)
    plan = make_plan(rows, standing, models)
    earlier = next((each for each in lists.screenings(name) if since in (None, each.id)), None)
    if since and not earlier:
        raise InputError(f"The list “{name}” has no screening number {since}.")
    changes: Sequence[ScreeningChange] = ()
    if earlier:
        saved = lists.materials(earlier.id), lists.lines(earlier.id)
        changes = changes_since(*saved, rows, plan, models.substances)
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
        log=[LoggedDecision(each, _state(at, standing)) for at, each in enumerate(standing.log)],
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
    """Keep a screening to compare later ones with. The same result twice in a day is kept once."""
    materials = [
        SavedMaterial(m.row, m.name, m.origin, m.supplier, m.code, m.fault, row.read_as)
        for row in screening.rows
        for m in [row.material]
    ]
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
        digest=digest([f"{screening.made_at:%F}", *about, *map(repr, [*materials, *lines])]),
    )


def saved_list(name: str, database: Database) -> MaterialList:
    """The rows that were last screened under this name."""
    lists = MaterialLists(database)
    if not (saved := lists.screenings(list_name(name))):
        raise InputError(f"No saved list is called “{name}”.")
    rows = lists.materials(saved[0].id)
    return MaterialList(saved[0].source, tuple(Material(*row[:-1]) for row in rows))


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


def _state(at: int, standing: CurrentDecisions) -> str:
    if at not in standing.current:
        return "replaced"
    if not standing.log[at].value:
        return "withdrawal"
    return "in force" if at in standing.applied else "matches nothing in this list"
