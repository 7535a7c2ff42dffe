from collections import Counter
from pathlib import Path

import pytest

from core.models.substance_vocabulary import train as substance_vocabulary
from core.models.substance_vocabulary.train import build_substances
from core.sources.knowledge import Knowledge, Term
from core.vocabulary.names import name_key, read_rows

KNOWLEDGE = Knowledge(
    [
        Term("colour", "off_additives_classes", "Colour"),
        Term("e102", "off_additives", "Tartrazine", (), ("colour",), "E102"),
        Term("e621", "off_additives", "Monosodium glutamate", ("glutamate",), (), "E621"),
        Term("e536", "off_additives", "Potassium ferrocyanide", (), (), "E536"),
        Term("c1", "chebi", "tartrazine", cas="1934-21-0"),
        Term("c2", "chebi", "isopropanol", ("isopropyl alcohol",)),
        Term("m2", "mesh", "Isopropanol", ("Isopropyl Alcohol",)),
        Term("c3", "chebi", "citric acid", ("citrate",)),
        Term("m3", "mesh", "Citric Acid", ("Citrate",)),
        Term("c4", "chebi", "sildenafil", ("sildenafil citrate",)),
        Term("m4", "mesh", "Sildenafil", ("Sildenafil Citrate",)),
        Term("m5", "mesh", "Fenvalerate", ("esfenvalerate",)),
        Term("c6", "chebi", "imidacloprid"),
        Term("m6", "mesh", "Bacteria"),
        Term("m7", "mesh", "Salmonella", parent_ids=("m6",)),
        Term("c7", "chebi", "aldrin"),
    ]
)
INGREDIENTS = Counter(
    dict.fromkeys(
        [
            "salt",
            "sea salt",
            "carrot",
            "dried carrots",
            "dehydrated carrot",
            "carrot juice",
            "baking soda",
            "msg",
            "glutamate",
            "citric acid",
            "citrate",
            "vitamin c",
            "sunflower oil",
            "sunflower seed",
            "natural flavor",
            "chocolate milk powder",
            "milk chocolate powder",
            "vitamin b12",
            "oleoresin of turmeric",
            "turmeric oleoresin",
        ],
        10,
    )
)
INGREDIENTS.update(
    {"carnauba wax": 90, "carnuba wax": 5, "sodium bisulfite": 90, "sodium bisulfate": 5}
)
INGREDIENTS.update(both=20)
HAZARDS = Counter(
    dict.fromkeys(
        [
            "isopropanol",
            "isopropyl alcohol",
            "sildenafil",
            "sildenafil citrate",
            "fenvalerate",
            "esfenvalerate",
            "aflatoxin total",
            "aflatoxin B1",
            "colour Sudan 1",
            "Sudan 4 - unauthorised colour",
            "oxirane",
            "salmonella enterica ser. agona",
            "Salmonella Derby",
            "Salmonella spp.",
            "imidacloprid",
            "imidaclopride",
            "rupture of the cold chain",
            "yessotoxin (ytx)",
            "apple or pear puree",
            "E 102 - carrot",
        ],
        2,
    )
    | {"aldrin": 1, "odd smell": 1, "lead migration": 1, "migration of lead": 1}
)
BUILT = build_substances(KNOWLEDGE, INGREDIENTS, HAZARDS)


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("tartrazine", ["E102", "INS 102", "FD&C Yellow No. 5", "1934-21-0"]),
        ("potassium ferrocyanide", ["E536"]),
        ("sodium bicarbonate", ["baking soda", "E500(ii)"]),
        ("ascorbic acid", ["vitamin C", "E300"]),
        ("monosodium glutamate", ["MSG", "E621"]),
        ("ethylene oxide", ["oxirane"]),
        ("isopropanol", ["isopropyl alcohol"]),
        ("dehydrated carrot", ["dried carrots"]),
        ("oleoresin of turmeric", ["turmeric oleoresin"]),
        ("natural flavour", ["natural flavors"]),
        ("imidacloprid", ["imidaclopride"]),
        ("Salmonella Agona", ["salmonella enterica ser. agona"]),
        ("Sudan I", ["sudan 1"]),
        ("vitamin B12", ["vitamin b-12"]),
        ("yessotoxin", ["yessotoxin (YTX)"]),
        ("poor temperature control", ["cold chain break"]),
        ("lead", ["lead - migration of"]),
        ("carnauba wax", ["carnuba wax"]),
        ("aldrin", ["Aldrin"]),
    ],
)
def test_one_substance(name, others):
    assert {BUILT.resolve(other).name for other in others} == {name}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("salt", "sea salt"),
        ("sodium bisulphite", "sodium bisulphate"),
        ("MSG", "glutamate"),
        ("citric acid", "citrate"),
        ("sildenafil", "sildenafil citrate"),
        ("fenvalerate", "esfenvalerate"),
        ("aflatoxins", "aflatoxin B1"),
        ("Sudan I", "Sudan IV"),
        ("Salmonella Agona", "Salmonella"),
        ("sunflower oil", "sunflower seed"),
        ("chocolate milk powder", "milk chocolate powder"),
    ],
)
def test_never_the_same(one, other):
    assert BUILT.resolve(one).id != BUILT.resolve(other).id


@pytest.mark.parametrize(
    "name", ["odd smell", "apple or pear puree", "both", "E 102 - carrot", "kratom"]
)
def test_one_offs_lists_scraps_contradictions_and_unseen_names_stay_out(name):
    assert BUILT.resolve(name) is None


def test_variants_share_a_family():
    groups = [
        ["carrot", "dried carrot", "carrot juice"],
        ["Salmonella", "Salmonella Agona", "Salmonella Derby"],
        ["aflatoxins", "aflatoxin B1"],
        ["Sudan I", "Sudan IV"],
    ]
    families = [{BUILT.resolve(name).family for name in group} for group in groups]
    assert [len(family) for family in families] == [1] * len(groups)
    assert len(set.union(*families)) == len(groups)


def test_lineage_comes_from_the_taxonomy():
    assert BUILT.resolve("E102").lineage == ("colour",)


def test_every_name_and_id_resolves_to_its_own_substance():
    assert all(BUILT.resolve(each.name) is BUILT.resolve(each.id) is each for each in BUILT)


def test_the_order_of_the_input_changes_nothing():
    ingredients, hazards = (Counter(dict(reversed(c.items()))) for c in (INGREDIENTS, HAZARDS))
    assert list(build_substances(KNOWLEDGE, ingredients, hazards)) == list(BUILT)


def test_no_name_stands_in_two_rows_of_the_identity_table():
    rows = read_rows(Path(substance_vocabulary.__file__).with_name("substance_identities.txt"))
    keys = Counter(key for row in rows for key in {name_key(name) for name in row})
    assert [key for key, count in keys.items() if count > 1] == []


def test_the_legal_lists_add_only_common_names_that_are_new():
    listed = {"Cadusafos": "95465-99-9", "Imidacloprid": None, "Bacillus strain QST 713": None}
    built = build_substances(KNOWLEDGE, INGREDIENTS, HAZARDS, listed)
    assert list(built)[:-1] == list(BUILT)
    assert built.resolve("95465-99-9").name == "cadusafos"
    assert built.resolve("AFM1").name == "aflatoxin M1"
