"""Check a file of limits against what the team already has, and import it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from core.analysis.food.names import read_foods
from core.analysis.limits.answer import FoodItem
from core.analysis.limits.book import LimitBook
from core.analysis.limits.identity import identity
from core.analysis.limits.team import company_key, subject_key
from core.analysis.materials.lookup import SavedMaterials, saved_materials
from core.analysis.suppliers.matching import supplier_key
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.sources.lab.analyte_lookup import find_analyte
from core.sources.lab.analytes import standard_name
from core.sources.limits.entries import LimitFile, ResidueLevel, Specification
from core.sources.limits.files import read_limit_file
from core.sources.tables import Account, Choices, Rejection, tidy
from core.sources.tables.account import listed
from core.sources.tables.dates import today
from core.vocabulary.foods import resolve_food
from core.vocabulary.units import read_unit
from core.workspace.database import Database
from core.workspace.layouts.store import LayoutStore
from core.workspace.limits.store import RESIDUE_LEVELS, SPECIFICATIONS, LimitStore

_MOST_NAMED = 8


@dataclass(frozen=True, slots=True)
class LimitPreview:
    """What importing a file would do. Nothing is stored until `import_limits`."""

    name: str
    kind: str  # SPECIFICATIONS or RESIDUE_LEVELS
    as_of: date
    specifications: tuple[Specification, ...]
    levels: tuple[ResidueLevel, ...]
    added: int
    updated: int
    unchanged: int
    rejected: tuple[Rejection, ...]
    warnings: tuple[str, ...]
    account: Account = field(compare=False)

    @property
    def summary(self) -> str:
        return (
            f"{self.kind.capitalize()}: {self.added:,} new, {self.updated:,} changed, "
            f"{self.unchanged:,} unchanged and {len(self.rejected):,} rejected."
        )


def preview_limits(
    data: bytes, name: str, models: Checkpoints, database: Database, choices: Choices | None = None
) -> LimitPreview:
    """Read a file of specifications, or the Commission's export of residue levels."""
    file, store = read_limit_file(data, name, choices), LimitStore(database)
    rejected, warnings = list(file.rejected), list(file.notes)
    own: dict[object, Specification] = {}
    before: dict[object, object]
    if file.levels:
        definitions = {each.definition for each in file.levels}
        numbers = [number for number, text, _ in store.definitions() if text in definitions]
        before = {(*each[:2], each.valid_from): each.level for each in store.levels(numbers)}
        after: dict[object, object] = {(*x[:2], x.valid_from): x.level for x in file.levels}
    else:
        own = _specifications(file, models, database, rejected, warnings)
        before = {_key(x, models): (x.value, x.unit) for x, _ in store.specifications()}
        after = {key: (each.value, each.unit) for key, each in own.items()}
    added = len(after.keys() - before.keys())
    unchanged = sum(before.get(key) == value for key, value in after.items())
    return LimitPreview(
        tidy(name),
        RESIDUE_LEVELS if file.levels else SPECIFICATIONS,
        file.as_of or today(),
        tuple(own.values()),
        file.levels,
        added,
        len(after) - added - unchanged,
        unchanged,
        tuple(sorted(rejected, key=lambda each: each.row)),
        tuple(warnings),
        file.account,
    )


def import_limits(preview: LimitPreview, database: Database) -> int | None:
    """Store a previewed file and return the import's number, or None if it changes nothing.

    A later export with the same residue levels is stored, since it shows that they still hold.
    """
    store = LimitStore(database)
    standing = (each for each in store.imports() if not each.undone_at)
    renews = preview.levels and all(
        each.as_of < preview.as_of for each in standing if each.kind == RESIDUE_LEVELS
    )
    if not (preview.added or preview.updated or renews):
        return None
    number = store.add(preview.name, preview.as_of, preview.specifications, preview.levels)
    LayoutStore(database).remember(preview.account)
    return number


def _key(specification: Specification, models: Checkpoints) -> object:
    substance = identity(specification.substance, models.substances)
    return subject_key(specification), company_key(specification.supplier), substance


def _specifications(
    file: LimitFile,
    models: Checkpoints,
    database: Database,
    rejected: list[Rejection],
    warnings: list[str],
) -> dict[object, Specification]:
    """The file's specifications by what they are for. Adds to `rejected` and `warnings`."""
    names = list({each.material for each in file.specifications.values()} - {""})
    readings = dict(zip(names, read_foods(names, models, database), strict=True))
    rows: dict[object, dict[int, Specification]] = {}
    saved = saved_materials(database)
    for row, each in file.specifications.items():
        if not each.code and saved.has_code(each.material):
            each = replace(each, code=each.material, material="")
        reading = readings.get(each.material)
        if not models.substances.resolve(each.substance):
            named = find_analyte(each.substance, models.substances).name
            each = replace(each, substance=named or each.substance)
        if reading and reading.food and (each.code or file.names_foods or _is_food(reading)):
            each = replace(each, food=reading.food.id, forms=reading.forms)
        rows.setdefault(_key(each, models), {})[row] = each
    kept = {}
    for key, same in rows.items():
        if len({(each.value, each.unit) for each in same.values()}) == 1:
            kept[key] = next(iter(same.values()))
        else:
            why = f"Rows {listed(list(map(str, same)), 5)} give this different limits."
            rejected += (Rejection(row, why) for row in same)

    law, own = LimitBook(models), kept.values()
    remarks = {
        "Above the legal limit, and will be used in its place": [
            f"{each.substance} in {each.material}"
            for each in own
            if each.value is not None and each.material
            for item in FoodItem.of(readings[each.material])
            if law.check(each.substance, item, each.value, each.unit).outcome == "breach"
        ],
        "Not known substances, so they hold only for results under the same name": [
            name + "".join(f" ({x.name}?)" for x in models.substances.suggest(name, 1))
            for name in (each.substance for each in own)
            if not (models.substances.resolve(name) or standard_name(name))
        ],
        "Units that are not converted, so they hold only for results in the same unit": [
            each.unit for each in own if each.value is not None and not read_unit(each.unit)
        ],
        "These hold only for a material of exactly this name": [
            each.material for each in own if not (each.code or each.food)
        ],
        "No saved list has this item code or supplier": [
            name for each in own for name in _unlisted(each, saved)
        ],
    }
    for remark, found in remarks.items():
        if found:
            warnings.append(f"{remark}: {listed(list(dict.fromkeys(found)), _MOST_NAMED)}.")
    return kept


def _unlisted(specification: Specification, saved: SavedMaterials) -> Iterator[str]:
    """Its item code and supplier, if the saved lists give others but not these."""
    code, supplier = specification.code, specification.supplier
    if code and saved.has_codes and not saved.has_code(code):
        yield code
    if supplier and saved.suppliers and supplier_key(supplier) not in saved.suppliers:
        yield supplier


def _is_food(reading: FoodReading) -> bool:
    """Whether a name says only what the food is, with no grade or brand of one material."""
    plain_name = sorted(reading.text.casefold().split()) == sorted(
        reading.name.casefold().replace("(", "").replace(")", "").replace(",", "").split()
    )
    return plain_name or resolve_food(reading.text) == reading.food
