import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import CheckpointError
from core.vocabulary.substances import Substance, Substances

KNOWN = Substances(
    [
        Substance("salt", "salt", ("sodium chloride",)),
        Substance("sea-salt", "sea salt", family="salt", lineage=("minerals",)),
        Substance("tartrazine", "tartrazine", ("FD&C Yellow No. 5",), "E102", "1934-21-0"),
        Substance("carmine", "carmine", e_number="E120"),
        Substance("diphosphates", "diphosphates", e_number="E450"),
        Substance("disodium-diphosphate", "disodium diphosphate", e_number="E450i"),
        Substance("sodium-nitrite", "sodium nitrite"),
        Substance("sudan-i", "Sudan I"),
        Substance("chlorpyrifos", "chlorpyrifos"),
        Substance("deoxynivalenol", "deoxynivalenol", ("DON",)),
        Substance("cannabidiol", "cannabidiol"),
        Substance("milk", "milk"),
        Substance("2-4-d", "2,4-D"),
    ]
)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("TARTRAZINE", "tartrazine"),
        ("e 102", "tartrazine"),
        ("INS 102", "tartrazine"),
        ("Yellow 5 Lake", "tartrazine"),
        ("1934-21-0", "tartrazine"),
        ("colour E 102 - tartrazine", "tartrazine"),
        ("tartrazine (E102)", "tartrazine"),
        ("tartrazine (Yellow 5)", "tartrazine"),
        ("E 450 - disodium diphosphate", "disodium-diphosphate"),
        ("E450(i) - diphosphates", "disodium-diphosphate"),
        ("colour Sudan 1", "sudan-i"),
        ("chlorpyrifos  unauthorised substance", "chlorpyrifos"),
        ("cannabidiol (CBD)", "cannabidiol"),
        ("CBD - cannabidiol", "cannabidiol"),
        ("E 120 - tartrazine", None),
        ("E102 and carmine", None),
        ("salt (sea salt)", None),
        ("milk (goat)", None),
        ("Sudan IV", None),
        ("sodium nitrate", None),
        ("chlorpyrifos-methyl", None),
        ("chlorpyrifos - methyl", None),
        ("tartrazin", None),
        ("102", None),
        ("", None),
        ("?!", None),
        ("salt " * 10_000, None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_resolve(name, expected):
    substance = KNOWN.resolve(name)
    assert (substance and substance.id) == expected


def test_a_synonym_never_takes_another_substances_name():
    substances = Substances([Substance("a", "salt", ("sea salt",)), Substance("b", "sea salt")])
    assert substances.resolve("Sea salt").id == "b"


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("tartrazin", ["tartrazine"]),
        ("tatrrazine", ["tartrazine"]),
        ("sodium nitrate", ["sodium-nitrite"]),
        ("unauthorised substance clorpyrifos", ["chlorpyrifos"]),
        ("deoxyni", ["deoxynivalenol"]),
        ("xqzvw", []),
        ("", []),
    ],
)
def test_suggest(name, first):
    assert [substance.id for substance in KNOWN.suggest(name, limit=1)] == first


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("It has sea salt, E 102 (Yellow 5) and milk.[1]", ["sea-salt", "tartrazine", "milk"]),
        ("By the sea. Salt is dear.", ["salt"]),
        ("Don found 2,4-D", ["2-4-d"]),
        ("DON in wheat", ["deoxynivalenol"]),
        ("chlorpyrifos-methyl is banned", []),
    ],
)
def test_find_in(text, ids):
    assert [substance.id for substance in KNOWN.find_in(text)] == ids


def test_saving_keeps_order_fields_and_names(tmp_path):
    KNOWN.save(tmp_path / "substances.parquet")
    loaded = Substances.load(tmp_path / "substances.parquet")
    assert list(loaded) == list(KNOWN)
    assert loaded.resolve("E102") is loaded[loaded.position("tartrazine")]
    assert all(loaded.resolve(each.name) is loaded.resolve(each.id) is each for each in loaded)


@pytest.mark.parametrize("content", [None, b"", b"not parquet"])
def test_a_missing_or_damaged_file_is_refused(tmp_path, content):
    path = tmp_path / "substances.parquet"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(CheckpointError, match="missing or damaged"):
        Substances.load(path)


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(list(KNOWN)),
    st.sampled_from(["too high content of {}", "{} - migration of", "{}  undeclared", "{}"]),
    st.sampled_from([str.upper, str.lower, str.title]),
)
def test_qualifiers_and_case_never_change_the_substance(substance, wording, case):
    assert KNOWN.resolve(case(wording.format(substance.name))) is substance


def test_resolve_reads_rasffs_word_order(models):
    resolve = models.substances.resolve
    assert resolve("migration total too high level").name == "overall migration"
    assert resolve("insects dead").name == "dead insects"
    assert resolve("arsenic organic") is not resolve("arsenic")
