import json

import pytest

from core.cli.main import main

BISCUIT = "flour (wheat flour, niacin), sugar 12%, butter, eggs, zorblax. May contain peanuts."


def answers(capsys, *arguments):
    assert main(["label", *arguments, "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_json(capsys):
    (answer,) = answers(capsys, BISCUIT, "--top", "3")
    flour, sugar, *_, unknown = answer["ingredients"]
    assert [part["text"] for part in flour["parts"]] == ["wheat flour", "niacin"]
    assert (sugar["name"], sugar["percent"]) == ("sugar", 12)
    assert unknown == {"text": "zorblax", "id": None, "name": None, "percent": None, "parts": []}
    assert [trace["name"] for trace in answer["traces"]] == ["peanut"]
    assert answer["recognised"] == pytest.approx(6 / 7)
    assert (answer["status"], len(answer["shelves"]), answer["unexpected"]) == ("inferred", 3, [])
    assert answer["plausibility"] > 0.5


def test_a_swap_is_printed_and_flagged(capsys):
    assert main(["label", BISCUIT, "--remove", "eggs", "--add", "Sudan I"]) == 0
    printed = capsys.readouterr().out
    assert "  butter\n  Sudan I\n  zorblax [not recognised]" in printed
    assert "Unexpected: Sudan I" in printed


def test_a_batch_keeps_its_order_and_its_bad_rows(capsys, tmp_path):
    file = tmp_path / "labels.csv"
    file.write_text(f'code,text\n1,"{BISCUIT}"\n2,\n3,qwerty\n4,salt\n')
    rows = answers(capsys, "--batch", str(file))
    assert [row["status"] for row in rows] == ["inferred", "error", "abstained", "inferred"]
    assert rows[3]["plausibility"] is None


@pytest.mark.parametrize(
    "arguments", [[], ["salt", "--batch", "labels.csv"], ["salt", "--remove", "sugar"]]
)
def test_bad_input(capsys, arguments):
    assert main(["label", *arguments]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
