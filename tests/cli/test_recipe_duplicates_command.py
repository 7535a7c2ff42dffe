import json

import pytest

from core import paths
from core.cli.main import main

SAMPLE = (paths.ROOT / "dashboard/recipes/recipe_examples.csv").read_text()
DIP = {
    "@type": "Recipe",
    "name": "Avocado dip",
    "recipeIngredient": ["2 avocados", "1 lime", "1 onion", "1 tsp salt"],
    "recipeInstructions": "Mash the avocados with the lime juice and salt. Stir in the onion.",
}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text(f"{SAMPLE}Nothing,,,\n")
    (tmp_path / "dip.json").write_text(json.dumps(DIP))
    return lambda *given: (main(["recipes", "duplicates", *given]), *capsys.readouterr())


def test_a_collection_with_a_bad_row(run, tmp_path):
    code, out, err = run("r.csv", "--json", "--out", "groups.csv")
    answer = json.loads(out)
    assert [[each["row"] for each in g] for g in answer["groups"]] == [[5, 6, 7], [2, 3], [9, 10]]
    assert (code, answer["surplus"], answer["rejected"][0]["row"]) == (0, 4, 12)
    assert "Row 12 has neither" in err
    assert len((tmp_path / "groups.csv").read_text().splitlines()) == 8
    assert "add --top 0" in run("r.csv", "--top", "1")[1]


def test_two_rows_are_shown_with_differences_marked(run):
    out = run("r.csv", "--rows", "2", "4")[1]
    assert "Predicted: different recipes" in out
    assert "> [Pumpkin] bread" in out


def test_each_file_has_its_own_folder_of_photos(run, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "r.json").write_text(json.dumps({**DIP, "image": "1.png"}))
    (tmp_path / "a" / "1.png").write_text("no photo")
    answer = json.loads(run("a/r.json", "b/r.json", "--json")[1])
    assert (answer["duplicate"], answer["similarities"]["photo"]) == (True, None)
    assert "damaged" in answer["notes"][0]
    assert "not found" in answer["notes"][1]
    assert run("a/r.json", "b/r.json", "--no-photos")[2] == ""


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (["gone.csv"], "cannot be read"),
        (["dip.json"], "holds one recipe"),
        (["r.csv", "--rows", "2", "99"], "no recipe in row 99"),
        (["r.csv", "dip.json", "--rows", "2", "3"], "from one file"),
        (["r.csv", "--photos", "gone"], "no folder gone"),
        (["r.csv", "--out", "r.csv"], "holds the recipes themselves"),
    ],
)
def test_bad_input(run, given, said):
    code, out, err = run(*given)
    assert (code, out) == (2, "")
    assert said in err
