import json

import pytest

from core.cli.main import main

KEYS = "kind", "added", "updated", "unchanged", "rejected"


@pytest.fixture
def ask(capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_a_workspace_moves_to_another_home(ask, tmp_path, monkeypatch, capsys):
    table, file = tmp_path / "incidents.csv", tmp_path / "any name.dat"
    table.write_text("date,hazard,product\n2025-02-01,melamine,cumin\n")
    ask("import", table)
    answer = ask("observe", "melamine", "--in", "honey")
    rows = sum(ask("export", file)["rows"].values())

    monkeypatch.setenv("FOODRISK_HOME", str(tmp_path / "other"))
    first, second = ask("import", file), ask("import", file)
    assert [first[key] for key in KEYS] == ["workspace", rows, 0, 0, []]
    assert [second[key] for key in KEYS] == ["workspace", 0, 0, rows, []]
    assert ask("substance", "melamine")["foods"] == answer["foods"]

    [undone] = ask("imports", "--undo", 1, "--reason", "the wrong site")["imports"]
    assert undone["undone_because"] == "the wrong site"
    assert main(["import", str(file)]) == 2
    assert "entries of its own" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        ("date,hazard,product,result\n2025-02-01,lead,cumin,detected", "lab_results"),
        ("date,hazard,product\n2025-02-01,lead,cumin", "own_table"),
        ("substance,food,result\nlead,cumin,ND", "lab_results"),
    ],
)
def test_a_table_is_told_by_its_headings(ask, tmp_path, table, kind):
    (tmp_path / "a.csv").write_text(table)
    report = ask("import", tmp_path / "a.csv")
    assert [report[key] for key in KEYS] == [kind, 1, 0, 0, []]
