"""From an item code or a name, as a lab writes it, to the material in a saved list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from core.analysis.materials.decisions import current_decisions
from core.analysis.materials.identity import folded, key_of
from core.analysis.materials.lists import saved_list
from core.analysis.suppliers.matching import supplier_key
from core.workspace.database import Database
from core.workspace.materials.store import MaterialLists


@dataclass(frozen=True, slots=True)
class ListedMaterial:
    list_name: str
    code: str
    name: str
    origin: str  # as the analyst corrected it, or else as written
    supplier: str
    food_name: str  # the analyst's corrected name, or else `name`: the text to read as a food


class SavedMaterials:
    def __init__(self, materials: Iterable[ListedMaterial]) -> None:
        self._by_code: dict[str, list[ListedMaterial]] = defaultdict(list)
        self._by_name: dict[str, list[ListedMaterial]] = defaultdict(list)
        suppliers = set()
        for material in materials:
            suppliers.add(material.supplier)
            self._by_code[folded(material.code)].append(material)
            self._by_name[folded(material.name)].append(material)
        self.suppliers = set(map(supplier_key, suppliers)) - {""}
        self.has_codes = any(self._by_code)

    def has_code(self, text: str) -> bool:
        return bool(key := folded(text)) and key in self._by_code

    def find(self, text: str, supplier: str = "") -> tuple[ListedMaterial, ...]:
        """The materials with this item code, or else this name, in any letter case or spacing.

        If some of them come from `supplier`, only those are returned. Several mean that the
        text is ambiguous, and none that no saved list has it.
        """
        if not (key := folded(text)):
            return ()
        found = self._by_code.get(key) or self._by_name.get(key, [])
        supplied = [
            each for each in found if supplier and folded(each.supplier) == folded(supplier)
        ]
        return tuple(supplied or found)


def saved_materials(database: Database) -> SavedMaterials:
    """The materials of every list that is not archived. One in several lists counts once."""
    return SavedMaterials(_listed(database))


def _listed(database: Database) -> Iterator[ListedMaterial]:
    seen = set()
    for name in MaterialLists(database).names():
        materials = saved_list(name, database).materials
        decisions = current_decisions(name, materials, database)
        for material in materials:
            key = key_of(material)
            if key in seen or material.fault or decisions.find("left out", key):
                continue
            seen.add(key)
            yield ListedMaterial(
                list_name=name,
                code=material.code if key.code else "",
                name=material.name,
                origin=decisions.value("origin", key) or material.origin,
                supplier=material.supplier,
                food_name=decisions.value("food", key) or material.name,
            )
