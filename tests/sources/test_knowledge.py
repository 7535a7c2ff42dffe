import pandas as pd
import pytest

from core.errors import InputError
from core.sources.knowledge import Description, Knowledge, Term

KNOWLEDGE = Knowledge(
    [
        Term("vegetable", "off_ingredients", "vegetable"),
        Term("carrot", "off_ingredients", "Carrots", parent_ids=("vegetable",)),
        Term("epoxide", "chebi", "epoxide"),
        Term("oxirane", "chebi", "oxirane", ("ethylene oxide",), ("epoxide",)),
    ],
    [
        ("turkey", Description("Turkey is a country in Asia that grows fruit.", "wikipedia")),
        ("turkey", Description("flesh of a large fowl", "wordnet")),
        ("carrot", Description("an orange root", "wordnet")),
        ("Carrots", Description("The carrot is a root vegetable.", "wikipedia")),
        ("orange", Description("Orange is a color. It is named for a fruit.", "wikipedia")),
        ("don", Description("A don is a teacher who eats at high table.", "wordnet")),
    ],
)


@pytest.mark.parametrize(
    ("name", "nodes"),
    [
        ("carrot", {"carrot", "vegetable"}),
        ("organic dried carrots", {"carrot", "vegetable"}),
        ("carrot juice", {"carrot", "vegetable"}),
        ("ethylene oxide", {"oxirane", "epoxide"}),
        ("football club", set()),
    ],
)
def test_ancestors(name, nodes):
    assert KNOWLEDGE.ancestors([name]) == nodes


@pytest.mark.parametrize(
    ("names", "sources"),
    [
        (["carrot"], ["wikipedia", "wordnet"]),
        (["orange"], []),
        (["turkey"], ["wordnet"]),
        (["deoxynivalenol", "DON"], []),
    ],
)
def test_descriptions_are_best_first_and_of_the_right_sense(names, sources):
    assert [description.source for description in KNOWLEDGE.descriptions(names)] == sources


def test_read(tmp_path):
    folder = tmp_path / "knowledge"
    folder.mkdir()
    term = {"source": "mesh", "id": "1", "name": "Urea", "synonyms": ["carbamide"]}
    pd.DataFrame([{**term, "parent_ids": [], "e_number": None, "cas": None}]).to_parquet(
        folder / "hierarchies.parquet"
    )
    pd.DataFrame([{"name": "urea", "text": "An amide.", "source": "chebi"}]).to_parquet(
        folder / "descriptions.parquet"
    )
    (folder / "fda_substances_added_to_food.csv").write_text(
        "title\n" * 4
        + "CAS Reg No (or other ID),Substance,Other Names\n"
        + " 57-13-6, UREA, &diams; URÉE<br /> &diams; CARBAMIDE\n"
        + " 977000-00-0, HAY,\n",
        encoding="latin-1",
    )
    knowledge = Knowledge.read(tmp_path)
    assert [term.cas for term in knowledge.headed("urea")] == [None, "57-13-6"]
    assert knowledge.headed("hay")[0].cas is None
    assert knowledge.listing("carbamide")[1].synonyms == ("urée", "carbamide")
    assert knowledge.descriptions(["urea"]) == [Description("An amide.", "chebi")]


def test_a_folder_without_taxonomies_is_refused(tmp_path):
    with pytest.raises(InputError, match="missing or damaged"):
        Knowledge.read(tmp_path)
