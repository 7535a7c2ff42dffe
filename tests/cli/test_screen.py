import json

import pytest
from openpyxl import Workbook, load_workbook

from core.analysis.materials.decisions import about, decide
from core.cli.main import main
from core.sources.materials import Material
from core.workspace.materials.store import Decision


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "files").mkdir()
    monkeypatch.chdir(folder)
    (folder / "spices.csv").write_text("Ingredient;Country\nblack pepper;Brazil\nnutmeg;Atlantis\n")
    return folder


def test_both_reports_and_a_readable_summary(folder, capsys):
    assert main(["screen", "spices.csv", "--out", "a.XLSX", "--out", "a.html"]) == 0
    printed = capsys.readouterr().out
    assert "Salmonella in black pepper (Brazil)" in printed
    assert "Row 3, nutmeg (Atlantis): check" in printed
    assert "Salmonella" in [cell.value for cell in load_workbook("a.XLSX")["Plan"]["D"]]
    assert sorted(path.name for path in folder.iterdir()) == ["a.XLSX", "a.html", "spices.csv"]


def test_decisions_are_kept_for_an_extended_file(folder, capsys, analyst):
    main(["screen", "spices.csv", "--prevalence", "1%"])
    steamed = Decision("rating", "low", hazard="Salmonella", reason="Steam treated")
    taken = [about(Material(2, "black pepper", "Brazil"), steamed)]
    decide("spices", taken, analyst.models.substances, analyst.database)
    (folder / "new.csv").write_text("name,origin\ncumin,\nnutmeg,Atlantis\nBlack Pepper,Brazil\n")
    capsys.readouterr()
    main(["screen", "new.csv", "--list", "Spices", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert result["settings"]["samples"] == 299
    assert [(x["row"], x["rating"]) for x in result["plan"] if x["override"]] == [(4, "low")]
    assert [change["what"] for change in result["changes"]] == ["material added", "rating lowered"]


def test_the_input_is_never_written_over(folder, capsys):
    book = Workbook()
    book.active.append(["cumin"])
    book.save("list.xlsx")
    before = (folder / "list.xlsx").read_bytes()
    assert main(["screen", "list.xlsx", "--out", "../files/list.xlsx"]) == 2
    assert "the list itself" in capsys.readouterr().err
    assert (folder / "list.xlsx").read_bytes() == before


def test_a_failed_write_leaves_the_old_report(folder, capsys, monkeypatch):
    def full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (folder / "a.html").write_text("old")
    monkeypatch.setattr("pathlib.Path.write_bytes", full_disk)
    assert main(["screen", "spices.csv", "--out", "a.html"]) == 2
    assert "No space left" in capsys.readouterr().err
    assert (folder / "a.html").read_text() == "old"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "a.pdf"], ".xlsx or .html"),
        (["--out", "missing/a.html"], "no folder"),
        (["--confidence", "100%"], "confidence"),
        (["--budget", "0"], "above 0"),
        (["--hazards", "16"], "from 0 to 15"),
        (["--since", "9"], "no screening number 9"),
        (["--list", " "], "name"),
    ],
)
def test_bad_options(folder, capsys, options, cause):
    assert main(["screen", "spices.csv", *options]) == 2
    assert cause in capsys.readouterr().err


def test_a_budget_and_a_use_are_saved_with_the_list(folder, capsys):
    main(["screen", "spices.csv", "--budget", "5 tests"])
    assert main(["lists", "set", "spices", "black pepper", "--use", "kill step"]) == 0
    assert main(["lists", "set", "spices", "3", "--food", "mace", "--price", "5"]) == 0
    assert main(["lists", "set", "spices", "3", "--use", "boiled"]) == 2
    capsys.readouterr()
    main(["screen", "--list", "spices", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert result["totals"]["tests"] == sum(test["funded"] for test in result["schedule"]) == 5
    assert [(x["food"]["id"], x["use"], x["kind"]) for x in result["materials"]] == [
        ("black-pepper", "kill step", "food"),
        ("mace", None, "food"),
    ]
    kinds = {"regulated", "reported", "monitored", "predicted", "observed"}
    assert all(line["basis"] and set(line["basis"]) <= kinds for line in result["plan"])
    limit = next(limit for line in result["plan"] for limit in line["limits"])
    assert {"value", "unit", "applies_to", "law", "point", "as_of"} <= limit.keys()


def test_serovars_do_not_crowd_out_the_other_hazards(folder, capsys):
    main(["screen", "spices.csv", "--hazards", "15", "--json"])
    plan = json.loads(capsys.readouterr().out)["plan"]
    assert sum(line["row"] == 2 for line in plan) >= 15
