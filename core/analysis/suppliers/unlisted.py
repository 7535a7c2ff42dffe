"""Results from a list's suppliers that belong to none of its rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from core.analysis.observations.outcomes import Judge
from core.analysis.suppliers.matching import MaterialMatcher, SuppliedMaterial, supplier_key
from core.models.checkpoints import Checkpoints
from core.vocabulary.places import Place
from core.wording import counted
from core.workspace.database import Database
from core.workspace.observations.standing import item_key, one_of_each_item, results_of_suppliers


@dataclass(frozen=True, slots=True)
class UnlistedResults:
    material: str  # as the results name it
    supplier: str
    results: int
    breaches: int

    @property
    def text(self) -> str:
        breached = f", {self.breaches:,} over the limit" if self.breaches else ""
        return f"{self.material} from {self.supplier} ({counted(self.results, 'result')}{breached})"


def unlisted_results(
    materials: Sequence[SuppliedMaterial], database: Database, models: Checkpoints
) -> list[UnlistedResults]:
    """By material and supplier, those with breaches first."""
    suppliers = {supplier_key(each.supplier) for each in materials} - {""}
    items = [
        each for each in one_of_each_item(database) if supplier_key(each.supplier) in suppliers
    ]
    judge, matcher = Judge(database, models), MaterialMatcher(materials)
    judge.foods.read_names(items)
    names = {}
    for each in items:
        item = judge.foods.of(each)
        if set(matcher.matches(item, each.origin).values()) <= {"other"}:
            names[item_key(each)] = item.material or Place("food", each.place).name, each.supplier
    results: Counter[tuple[str, str]] = Counter()
    breaches: Counter[tuple[str, str]] = Counter()
    for each in results_of_suppliers(database, {supplier for _, supplier in names.values()}):
        if name := names.get(item_key(each)):
            results[name] += 1
            breaches[name] += judge.judge(each).outcome == "breach"
    found = (UnlistedResults(*name, count, breaches[name]) for name, count in results.items())
    return sorted(found, key=lambda each: (-each.breaches, each.supplier, each.material))
