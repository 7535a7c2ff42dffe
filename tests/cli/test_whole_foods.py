import json

import pytest

from core.analysis.meals.diary import SAMPLE
from core.cli.main import main


def run(capsys, *arguments):
    assert main(["substitutes", *map(str, arguments), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_json(capsys):
    (answer,) = run(capsys, "ice cream", "--better", "--top", 3)
    assert (answer["status"], answer["food"]["id"]) == ("known", "ice-cream")
    assert len(answer["substitutes"]) == 3
    assert all(each["id"] and each["rrr"] > answer["food"]["rrr"] for each in answer["substitutes"])


def test_a_batch_goes_on_after_a_bad_row(capsys, tmp_path):
    (tmp_path / "foods.csv").write_text(f"name\nbutter\n{'x' * 400}\nbeef\n")
    answers = run(capsys, "--whole-foods", "--batch", tmp_path / "foods.csv")
    assert [each["status"] for each in answers] == ["known", "error", "known"]


def test_a_diary(capsys):
    assert main(["substitutes", "tea", "--diary", str(SAMPLE)]) == 0
    printed = capsys.readouterr()
    assert "Coffee" in printed.out
    assert "Fitted to 126 meals" in printed.err


def test_swaps(capsys):
    (answer,) = run(capsys, "--swaps", "--top", 2)
    assert [set(each) for each in answer["swaps"]] == [{"group", "other", "pairs", "share"}] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--whole-foods"], "name of a food"),
        (["cod", "--whole-foods", "--shelf", "candy"], "--shelf does not apply"),
        (["cod", "--swaps"], "not both"),
        (["cod", "--diary", "missing.csv"], "cannot be read"),
    ],
)
def test_bad_input(capsys, arguments, message):
    assert main(["substitutes", *arguments]) == 2
    assert message in capsys.readouterr().err
