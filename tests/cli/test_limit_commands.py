import json

from core.cli.main import main


def answer(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_limit_gives_the_figure_and_its_citation(capsys):
    (limit,) = answer(capsys, "limit", "lead", "--in", "cinnamon")["limits"]
    assert (limit["value"], limit["unit"], limit["as_of"]) == (2, "mg/kg", "2025-01-01")
    assert all(limit[key] for key in ("applies_to", "law", "point"))
    missing = answer(capsys, "limit", "lead", "--in", "cinnamon", "--market", "US")
    assert missing["limits"] == []
    assert "not in this copy" in missing["reason"]
    assert main(["limit", "aflatoxins", "--in", "peanuts"]) == 0
    assert "8 µg/kg: only if labelled as to be sorted" in capsys.readouterr().out
    assert main(["limit", " ", "--in", "peanuts"]) == 2


def test_specifications_are_imported_and_undone(capsys, tmp_path):
    (file := tmp_path / "ours.csv").write_text("Food,Substance,Limit,Unit\ncinnamon,lead,1,ppm\n")
    assert answer(capsys, "limits", "--import", str(file), "--dry-run")["import"] is None
    assert answer(capsys, "limits", "--import", str(file))["added"] == 1
    limits = answer(capsys, "limit", "lead", "--in", "cinnamon")["limits"]
    assert [each["value"] for each in limits] == [1, 2]
    assert answer(capsys, "limits", "--undo", "1")["imports"][0]["undone_by"]
