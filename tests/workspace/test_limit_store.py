from datetime import date

from core.sources.limits.entries import ResidueLevel, Specification
from core.workspace.limits.store import LimitStore, limits_version

DAY = date(2026, 3, 5)
LEAD = Specification("Crème", "", "Acme", "lead", 0.05, "mg/kg", "cream", ("fresh", "pasteurised"))
LEVELS = [
    ResidueLevel("Acetamiprid (R)", "0500060", "0.01*", DAY, "Reg. X"),
    ResidueLevel("Acetamiprid (R)", "0500090", "0.1", None, ""),
]


def test_imports_come_back_as_they_went_in_until_undone(new_database, backend):
    store = LimitStore(database := new_database(backend))
    first, second = store.add("a.csv", DAY, [LEAD], []), store.add("b.xml", DAY, [], LEVELS)
    assert [each for each, _ in store.specifications()] == [LEAD]
    assert store.levels([number for number, _, _ in store.definitions()]) == LEVELS
    for number in (first, second, second):
        store.undo(number)
    assert (store.specifications(), store.definitions(), limits_version(database)) == ([], [], 4)
    assert [each.undone_by for each in store.imports()] == [database.user.name] * 2
