import json

import pytest

from core.cli.main import main

RECORD = ["review", "record", "mercury", "--in", "tuna", "--reason", "a predator", "--verdict"]


@pytest.fixture
def run(capsys, monkeypatch, analyst):
    for module in ("reviews.actions", "substance", "food", "label"):
        monkeypatch.setattr(f"core.cli.{module}.Analyst", lambda: analyst)

    def output(*words):
        assert main(words) == 0
        text = capsys.readouterr().out
        return json.loads(text) if "--json" in words else text

    return output


def test_queue_record_change_list_and_withdraw(run):
    assert "No verdict yet" in run("review", "list")
    (first,) = run("review", "queue", "--in", "shark", "--top", "1", "--json")["queue"]
    give = ["review", "record", first["substance"]["name"], "--in", "shark", "--reason", "why"]
    judged = run(*give, "--verdict", "unsure", "--among", "hazards", "--json")["judged"]
    assert judged == {key: first[key] for key in judged}
    run(*give, "--verdict", "plausible")
    assert f"{first['substance']['name']} in shark" not in run("review", "queue", "--in", "shark")
    assert "on 1 of 1 prediction" in run("review", "agreement")
    run("review", "withdraw", "2", "--reason", "a slip")
    assert run("review", "list", "--json") == {"total": 0, "reviews": []}
    every = run("review", "list", "--all", "--json")["reviews"]
    assert [each["verdict"] for each in every] == ["withdrawn", "plausible", "unsure"]
    assert run("review", "agreement", "--json")["with_model"]["interval"] is None


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        (["substance", "mercury"], lambda answer: answer["foods"]),
        (["food", "canned tuna", "--origin", "Spain"], lambda answer: answer["hazards"]),
        (["label", "tuna, water, salt"], lambda answer: answer["hazards"][0]["hazards"]),
    ],
)
def test_a_verdict_shows_beside_its_prediction(run, question, rows):
    run(*RECORD, "implausible")
    (row,) = (row for row in rows(run(*question, "--json")) if row["reviews"])
    assert row["name"] in ("tuna", "mercury")
    assert [(r["verdict"], r["reason"]) for r in row["reviews"]] == [("implausible", "a predator")]
    text = run(*question)
    assert "1 implausible" in text
    assert "“a predator”" in text


def test_a_verdict_below_the_listed_rows_is_still_given(run):
    run(*RECORD[:4], "honey", *RECORD[5:], "unsure")
    for question in (["substance", "mercury"], ["food", "honey"]):
        assert len(run(*question, "--top", "1", "--json")["other_reviews"]) == 1
