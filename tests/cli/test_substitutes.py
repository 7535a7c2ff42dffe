import json

from core.cli.main import main

COLA = "carbonated water, caramel color, aspartame, phosphoric acid, caffeine"


def test_json(capsys):
    assert main(["substitutes", "aspartame", "--json", "--top", "4"]) == 0
    found = json.loads(capsys.readouterr().out)["substitutes"]
    assert len(found) == 4
    assert all(each["id"] and 0 < each["score"] <= 1 and each["similarity"] for each in found)
    assert found[0]["why"].startswith("Same function (intense sweetener)")


def test_requirements(capsys):
    needs = ["--no-animal", "--free-from", "milk", "--eu-status", "authorised"]
    assert main(["substitutes", "allura red", "--json", "--top", "0", *needs]) == 0
    found = json.loads(capsys.readouterr().out)["substitutes"]
    assert {(x["animal"], x["allergens_known"], x["eu"]["status"]) for x in found} == {
        (False, True, "authorised")
    }
    assert main(["substitutes", "egg", "--whole-foods", "--no-animal"]) == 2


def test_within_a_label(capsys):
    among = ["--among", "lard", "sucralose", "caffeine"]
    assert main(["substitutes", "aspartame", "--label", COLA, *among]) == 0
    printed = capsys.readouterr().out
    assert "Left out caffeine: already on the label" in printed
    assert printed.index("beside the rest") < printed.index("sucralose") < printed.index("lard")


def test_batch(capsys, tmp_path):
    file = tmp_path / "names.csv"
    file.write_text("name\nbutter\nSudan I\n")
    assert main(["substitutes", "--batch", str(file), "--json"]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [row["status"] for row in rows] == ["known", "abstained"]


def test_an_empty_label_is_bad_input(capsys):
    assert main(["substitutes", "butter", "--label", ""]) == 2
    assert "ingredient statement" in capsys.readouterr().err
