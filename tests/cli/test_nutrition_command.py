import json

import pytest

from core.cli.main import main
from core.sources.menus import SAMPLE, SAMPLE_AREAS


@pytest.fixture
def run(capsys, monkeypatch, analyst):
    monkeypatch.setattr("core.cli.nutrition.Analyst", lambda: analyst)

    def printed(*arguments):
        assert main(["nutrition", *map(str, arguments)]) == 0
        out = capsys.readouterr().out
        return list(map(json.loads, out.splitlines())) if "--json" in arguments else out

    return printed


def test_a_dish(run):
    (answer,) = run("lentil soup", "--json")
    low, high = answer["interval"]
    assert answer["status"] == "inferred"
    assert low < answer["rrr_macro"] < min(high, answer["rrr"])
    assert f"predicted to score {answer['rrr_macro']:.2f}" in run("lentil soup")
    assert "no score" in run("qwrtzp")


def test_a_batch_keeps_its_order_and_its_bad_rows(run, tmp_path):
    (file := tmp_path / "dishes.csv").write_text("name,protein\npizza,\nsoup,lots\nqwrtzp,\n")
    answers = run("--batch", file, "--json")
    assert [each["status"] for each in answers] == ["inferred", "error", "abstained"]
    assert "Row 3: “lots”" in run("--batch", file)


def test_menus(run):
    (answer,) = run("--menus", SAMPLE, "--areas", SAMPLE_AREAS, "--json")
    assert answer["restaurants"][-1]["name"] == "Sugar Wharf"
    assert [area["outlets"] for area in answer["areas"]] == [2, 2, 2, 2, 0]
    assert "6 computed from nutrients, 1 without a score" in run("--menus", SAMPLE)


@pytest.mark.parametrize("arguments", [[], ["pie", "--batch", "x"], ["pie", "--areas", "x"]])
def test_misuse(arguments):
    assert main(["nutrition", *arguments]) == 2


def test_a_near_name_is_listed_and_then_confirmed(run, tmp_path):
    (menus := tmp_path / "menus.csv").write_text("Store,Item\nDunkin' Donuts,Glazed doughnut")
    (places := tmp_path / "places.csv").write_text("Name,ZIP\nDUNKIN',10001\nAl's,10001")
    files = ("--menus", menus, "--locations", places, "--json")
    (answer,) = run(*files)
    assert (answer["areas"], answer["unmatched"]) == ([], {"DUNKIN'": 1, "Al's": 1})
    (near,) = answer["near_names"]
    (answer,) = run(*files, "--same", near["outlet"], near["restaurant"])
    assert (answer["areas"][0]["outlets"], answer["unmatched"]) == (1, {"Al's": 1})
