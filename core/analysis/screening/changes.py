"""How a screening differs from a saved one. Materials match by item code or text, not by row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.analysis.control_plan.families import hazard_of
from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.ratings import RATINGS
from core.analysis.materials.identity import Key, RowMatcher, key_of
from core.analysis.materials.reading import ReadRow
from core.sources.materials import Material
from core.vocabulary.substances import Substances
from core.workspace.materials.store import SavedLine, SavedMaterial

ORDER = (
    "rating raised",
    "material added",
    "hazard added",
    "read differently",
    "rating lowered",
    "hazard dropped",
    "material removed",
    "row edited",
    "score changed",
)


@dataclass(frozen=True, slots=True)
class ScreeningChange:
    what: str  # one of ORDER
    material: str
    origin: str
    supplier: str
    hazard: str = ""
    before: str = ""
    now: str = ""


def changes_since(
    saved_rows: Sequence[SavedMaterial],
    saved_lines: Sequence[SavedLine],
    rows: Sequence[ReadRow],
    plan: Sequence[PlanLine],
    matcher: RowMatcher,
    substances: Substances,
) -> list[ScreeningChange]:
    keys = {row.row_number: (matcher.match(key_of(row)) or [key_of(row)])[0] for row in saved_rows}
    before: dict[Key, dict[str, SavedLine]] = {key: {} for key in keys.values()}
    for saved in saved_lines:
        hazard = hazard_of(saved.hazard, saved.hazard_id, substances)
        before[keys[saved.row_number]][hazard.id] = saved
    now: dict[Key, dict[str, PlanLine]] = {row.key: {} for row in rows}
    for line in plan:
        now[line.row.key][line.finding.hazard.id] = line

    saved_by_key = {keys[row.row_number]: row for row in saved_rows}
    changes = [
        ScreeningChange("material removed", row.name, row.origin, row.supplier, before=row.read_as)
        for key, row in saved_by_key.items()
        if key not in now
    ]
    for key, row in {row.key: row for row in rows}.items():
        words = row.material.name, row.material.origin, row.material.supplier
        read_as = row.read_as or row.status
        if key not in before:
            changes.append(ScreeningChange("material added", *words, now=read_as))
            continue
        old = saved_by_key[key]
        if key_of(old) != key:
            edit = _as_written(old), _as_written(row.material)
            changes.append(ScreeningChange("row edited", *words, "", *edit))
        if old.read_as != row.read_as:
            was = old.read_as or "no plan"
            changes.append(ScreeningChange("read differently", *words, before=was, now=read_as))
        if old.read_as:  # every line of a row that had no plan is new
            changes += _line_changes(words, before[key], now[key])
    return sorted(changes, key=lambda change: ORDER.index(change.what))


def _as_written(row: Material | SavedMaterial) -> str:
    return ", ".join(filter(None, [row.name, row.origin, row.supplier, row.code]))


def _line_changes(
    words: tuple[str, str, str], before: dict[str, SavedLine], now: dict[str, PlanLine]
) -> Iterator[ScreeningChange]:
    for hazard, saved in before.items():
        if hazard not in now:
            yield ScreeningChange(
                "hazard dropped", *words, saved.hazard, f"{saved.rating} ({saved.score})"
            )
    for hazard, line in now.items():
        what, was = "hazard added", ""
        if old := before.get(hazard):
            rise = RATINGS.index(old.rating) - RATINGS.index(line.rating)
            if not rise and old.score == line.score:
                continue
            what = "rating raised" if rise > 0 else "rating lowered" if rise else "score changed"
            was = f"{old.rating} ({old.score})"
        rated = f"{line.rating} ({line.score}){', overridden' if line.overridden else ''}"
        yield ScreeningChange(what, *words, line.finding.hazard.name, was, rated)
