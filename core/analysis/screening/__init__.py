"""What should each of these materials be tested for, and what has changed since last time?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from core.analysis.alerts.data_age import DataAge, data_age
from core.analysis.collector import collector_paused
from core.analysis.control_plan.families import hazard_of
from core.analysis.control_plan.plan import PlanLine, Vulnerability, make_plan
from core.analysis.control_plan.schedule import Schedule, make_schedule
from core.analysis.limits.book import LimitBook
from core.analysis.materials.decisions import CurrentDecisions, current_decisions
from core.analysis.materials.identity import key_of
from core.analysis.materials.lists import list_name, saved_list, to_saved
from core.analysis.materials.reading import ReadRow, read_rows
from core.analysis.materials.settings import Settings
from core.analysis.observations.catalogue import catalogue
from core.analysis.reviews.verdicts import Verdicts
from core.analysis.screening.changes import ScreeningChange, changes_since
from core.analysis.suppliers.material_results import (
    ResultSeries,
    SuppliedMaterial,
    material_results,
)
from core.analysis.suppliers.tables import SupplierLine, supplier_lines
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.common.manifest import digest
from core.sources.materials import MaterialList
from core.vocabulary.places import Place
from core.vocabulary.substances import Substances
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.materials.store import Decision, MaterialLists, SavedLine, SavedScreening
from core.workspace.reviews.store import Panel

__all__ = ["Screening", "record", "record_report", "saved_list", "screen", "with_verdicts"]


@dataclass(frozen=True, slots=True)
class LoggedDecision:
    decision: Decision
    state: str


@dataclass(frozen=True, slots=True)
class Screening:
    """The result of `screen`: a list's test plan, schedule, fraud assessment and changes."""

    name: str
    source: str
    made_at: datetime
    model_version: str
    cutoff: str
    coverage: str  # the cut-off of the shipped counts and what imports add, in words
    age: DataAge
    settings: Settings
    rows: Sequence[ReadRow]  # every row of the list, in its order
    plan: Sequence[PlanLine]  # most pressing first
    schedule: Schedule
    fraud: Sequence[Vulnerability]  # the most vulnerable first
    supplied: Sequence[SuppliedMaterial]  # for each row, what its results were matched by
    results: Sequence[Sequence[ResultSeries]]  # for each row
    former: Sequence[SupplierLine]  # the results of the rows of `since` that the list has lost
    log: Sequence[LoggedDecision]  # every decision ever taken on the list, oldest first
    since: SavedScreening | None
    changes: Sequence[ScreeningChange]
    standing: CurrentDecisions


@collector_paused()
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
    `encoder` is not used, since names are read without it.
    """
    name, lists = list_name(name), MaterialLists(database)
    standing = current_decisions(name, materials.materials, database, models.substances)
    made_at = datetime.now(UTC)
    rows = read_rows(materials.materials, standing, models, database)
    supplied = [_supplied(row) for row in rows]
    results = material_results(supplied, database, models, made_at.date())
    book = LimitBook(models, database)
    control = make_plan(rows, results, standing, models, book, made_at.date())
    plan = control.lines
    saved = lists.screenings(name)
    if since is None:
        earlier = _last_different(saved, materials, lists)
    elif not (earlier := next((each for each in saved if each.id == since), None)) and since:
        raise InputError(f"The list “{name}” has no screening number {since}.")
    changes: Sequence[ScreeningChange] = ()
    gone: list[SuppliedMaterial] = []
    if earlier:
        saved_rows, saved_lines = lists.materials(earlier.id), lists.lines(earlier.id)
        changes = changes_since(
            saved_rows, saved_lines, rows, plan, standing.rows, models.substances
        )
        keys = {row.key for row in rows}
        lost = (each for each in saved_rows if key_of(each) not in keys)
        gone = [SuppliedMaterial(each.name, each.code, each.supplier) for each in lost]
        itself = saved_rows == [to_saved(row.material, row.read_as) for row in rows]
        if since is None and len(saved) == 1 and itself and not changes:
            earlier = None
    return Screening(
        name=name,
        source=materials.source,
        made_at=made_at,
        model_version=models.manifest.version,
        cutoff=models.cutoff,
        coverage=models.coverage,
        age=data_age(models, database),
        settings=standing.settings,
        rows=rows,
        plan=with_verdicts(plan, database, models.substances),
        schedule=make_schedule(plan, standing),
        fraud=control.fraud,
        supplied=supplied,
        results=results,
        former=supplier_lines(gone, material_results(gone, database, models)) if gone else (),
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
    if not panels and not any(line.reviews for line in plan):
        return list(plan)

    def reviews(line: PlanLine) -> tuple[Panel, ...]:
        hazards = (line.finding.hazard, *line.finding.members)
        keys = dict.fromkeys(hazard_of(each.name, each.id, substances).id for each in hazards)
        return tuple(panel for key in keys for panel in panels.get((line.place, key), ()))

    return [replace(line, reviews=reviews(line)) for line in plan]


def record(screening: Screening, database: Database) -> None:
    """Save a screening, to compare later ones with. Saving the same result again adds nothing."""
    _record(screening, database, None)


def record_report(screening: Screening, database: Database) -> None:
    """Save the screening that a report shows, so that the list's next version is compared with it.

    Nothing is saved for a viewer, or if the list has since been archived or given other rows.
    """
    lists = MaterialLists(database)
    if not (database.user.may(Role.ANALYST) and (saved := lists.screenings(screening.name))):
        return
    rows = [each._replace(read_as="") for each in lists.materials(saved[0].id)]
    if rows == [to_saved(row.material, "") for row in screening.rows]:
        _record(screening, database, saved[0].id)


def _record(screening: Screening, database: Database, after: int | None) -> None:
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
        after=after,
    )


def _last_different(
    saved: Sequence[SavedScreening], materials: MaterialList, lists: MaterialLists
) -> SavedScreening | None:
    """The latest screening of other rows, or the first one if the rows have never changed."""
    keys = set(map(key_of, materials.materials))
    different = (each for each in saved if set(map(key_of, lists.materials(each.id))) != keys)
    return next(different, saved[-1] if saved else None)


def _supplied(row: ReadRow) -> SuppliedMaterial:
    material, reading = row.material, row.reading
    return SuppliedMaterial(
        name=material.name,
        code=material.code if row.key.code else "",
        supplier=material.supplier,
        origins=row.origins,
        foods=tuple(food.id for food in reading.foods) if reading else (),
        forms=reading.forms if reading else (),
    )
