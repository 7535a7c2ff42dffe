from core.sources.tables import Account
from core.workspace.layouts.store import LayoutStore


def test_the_latest_choices_for_a_layout_are_recalled(database):
    store = LayoutStore(database)
    for answer in ("point", "comma"):
        store.remember(Account("Prüfung.csv", "lab", "a" * 32, to_remember={"decimal": answer}))
    assert store.recall("a" * 32) == {"decimal": "comma"}
    assert store.recall("b" * 32) == {}
