import json

import pytest

from core.cli.main import main


@pytest.fixture
def run(capsys, monkeypatch, analyst):
    monkeypatch.setattr("core.cli.food.Analyst", lambda: analyst)

    def call(*arguments):
        assert main(["food", *arguments]) == 0
        return capsys.readouterr().out

    return call


def test_the_json_has_counts_with_their_source(run):
    answer = json.loads(run("okra", "--origin", "India", "--json", "--top", "2"))
    first, second = answer["monitored"]
    assert (first["id"], first["found"], first["samples"]) == ("imidacloprid", 45, 192)
    assert first["interval"][0] < first["rate"] == 45 / 192 < first["interval"][1]
    assert (second["name"], second["over_limit"]) == ("flonicamid", 31)
    assert [(each["programme"], each["over_limit"]) for each in answer["surveys"]] == [
        ("UK PRiF", 40)
    ]
    assert answer["predicted_residues"] is None


def test_a_prediction_is_never_printed_as_monitored(run):
    printed = run("quince")
    assert "Predicted, not measured" in printed
    assert "Monitored" not in printed
