import json
import random

import pytest

from core.cli.main import main

PANTRY = {
    "Sweet": "sugar vanilla chocolate cream honey cinnamon raisins jam almonds flour",
    "Savoury": "onion garlic cumin lentils tomato pepper carrot celery thyme leek",
}
FRENCH = {
    "sucré": "sucre vanille chocolat miel cannelle fraise confiture amande farine poire",
    "salé": "oignon ail poivre lentille tomate poireau carotte navet persil moutarde",
}
STEW = "Brown 500 g beef with an onion, add carrots and red wine, and simmer for two hours."


def labelled(path, pantry=PANTRY, each=20, size=5, more=""):
    draw = random.Random(0).sample
    rows = [
        f"{' | '.join(draw(words.split(), size))};{name.upper() if at % 7 == 6 else name}"
        for name, words in pantry.items()
        for at in range(each)
    ]
    path.write_text("\n".join(["Ingredients;Course", *rows, more]), encoding="utf-8")
    return "--train", path, "--label-column", "course"


@pytest.fixture
def classify(capsys):
    def run(*arguments, fails=False):
        assert main(["recipes", "classify", *map(str, arguments), "--json"]) == (2 if fails else 0)
        out, error = capsys.readouterr()
        return error if fails else [json.loads(line) for line in out.splitlines()]

    return run


def test_one_recipe_typed_or_in_a_file(classify, tmp_path, capsys):
    (file := tmp_path / "my stew.txt").write_text(STEW)
    (answer,) = classify(STEW, "--top", 1)
    assert (answer["label"], [each["word"] for each in answer["words"]]) == ("meat", ["beef"])
    assert classify(file) == classify("--text", file) == classify(STEW)
    main(["recipes", "classify", STEW])
    assert "For: beef" in capsys.readouterr().out


def test_a_table_is_answered_in_order_with_its_bad_rows(classify, tmp_path):
    rows = ["title,method", f'Stew,"{STEW}"', "Empty,", "Odd,qwerty"]
    (file := tmp_path / "r.csv").write_text("\n".join(rows))
    answers = [(each["row"], each["status"]) for each in classify(file)]
    assert answers == [(2, "classified"), (3, "error"), (4, "abstained")]


@pytest.mark.parametrize("method", ["linear", "gcn"])
def test_train_save_and_reuse(classify, tmp_path, method):
    saved = tmp_path / "mine.safetensors"
    training = labelled(tmp_path / "r.csv", more="rice;\ntea;Drink")
    (report,) = classify(*training, "--method", method, "--save", saved)
    assert (report["method"], report["accuracy"], report["majority"]) == (method, 1, 0.5)
    assert [(each["name"], each["recipes"]) for each in report["classes"]] == [
        ("Sweet", 20),
        ("Savoury", 20),
    ]
    assert [each["row"] for each in report["rejected"]] == [42, 43]
    assert classify(STEW, "--model", saved)[0]["label"] == "Savoury"
    prose = "The committee met on Tuesday and agreed to put off the budget."
    assert classify(prose, "--model", saved)[0]["status"] == "abstained"


def test_a_model_may_be_in_another_language(classify, tmp_path):
    report, answer = classify("oignon, ail, tomate", *labelled(tmp_path / "r.csv", FRENCH))
    assert (list(report["validation"]), answer["label"]) == (["linear", "gcn"], "salé")


def test_a_users_own_vegetarian_class_is_checked_too(classify, tmp_path):
    pantry = {"Vegetarian": PANTRY["Savoury"], "Other": PANTRY["Sweet"]}
    training = labelled(tmp_path / "r.csv", pantry)
    _, answer = classify("onion, garlic, tomato, anchovies", *training, "--method", "linear")
    assert answer["label"] == "not vegetarian"


def test_a_flattering_or_useless_figure_comes_with_a_warning(classify, tmp_path):
    (alike,) = classify(*labelled(tmp_path / "r.csv", size=9), "--method", "linear")
    assert "near copies" in alike["warnings"][-1]
    same = dict.fromkeys("AB", " ".join(PANTRY.values()))
    (useless,) = classify(*labelled(tmp_path / "r.csv", same), "--method", "linear")
    assert "not clearly better" in useless["warnings"][0]


def test_bad_input(classify, tmp_path):
    file = tmp_path / "r.csv"
    assert "Give a recipe" in classify(fails=True)
    assert "cannot be read" in classify(file, fails=True)
    assert "go with --train" in classify(STEW, "--save", file, fails=True)
    assert "two or more classes" in classify(*labelled(file, each=4), fails=True)
    assert "No recipe has a class" in classify(*labelled(file)[:2], fails=True)
    assert ".safetensors" in classify(*labelled(file), "--save", file, fails=True)
    assert "not a recipe model" in classify(STEW, "--model", file, fails=True)
    assert "copies of each other" in classify(
        *labelled(file, {"A": "x jam", "B": "x tea"}, size=2), fails=True
    )
