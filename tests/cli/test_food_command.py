import json
import subprocess
import sys

import pytest

from core.cli.main import main


@pytest.fixture
def run(capsys, monkeypatch, analyst):
    monkeypatch.setattr("core.cli.food.Analyst", lambda: analyst)

    def call(*arguments):
        return main(["food", *map(str, arguments)]), *capsys.readouterr()

    return call


def test_the_json_contract(run, models):
    code, out, _ = run("Sesame seeds", "--origin", "india", "--json", "--top", 3)
    answer = json.loads(out)
    assert (code, answer["status"], answer["origin"]) == (0, "known", "India")
    assert answer["food"] == {
        "id": "sesame",
        "name": "sesame",
        "category": "nuts, nut products and seeds",
    }
    assert len(answer["hazards"]) == 3
    for hazard in answer["hazards"]:
        assert hazard["id"] == models.substances.resolve(hazard["name"]).id
        assert 0 < hazard["probability"] < 1 <= hazard["reported"]


def test_the_reading_is_in_the_json(run):
    answer = json.loads(run("Hazelnuts roasted Turkey", "--json")[1])
    assert (answer["kind"], answer["forms"], answer["origins"]) == (
        "food",
        ["roasted"],
        ["Türkiye"],
    )
    assert answer["regulated"]


def test_a_correction_is_remembered_until_it_is_withdrawn(run):
    def read(*options):
        return json.loads(run("RM 4471", "--json", *options)[1])["read_as"]

    assert [read(), read("--is", "rye flour"), read()] == [None, "rye flour", "rye flour"]
    assert [read("--withdraw"), read()] == [None, None]
    assert run("RM 4471", "--is", "qzxv")[0] == 2


def test_a_table_of_one_kind(run):
    _, out, _ = run("turmeric", "--kind", "heavy metal")
    assert "lead" in out
    assert "mycotoxin" not in out
    assert "Fraud: reported" in out


@pytest.mark.parametrize(
    "arguments", [[], ["rice", "--origin", "Narnia"], ["rice", "--batch", "x"]]
)
def test_bad_input(run, arguments):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_a_batch_keeps_every_row_in_order(run, tmp_path):
    file = tmp_path / "foods.csv"
    file.write_text("name;origin\nrice;Pakistan\nfigs;Narnia\nSudan I;\ntuna;\n")
    rows = list(map(json.loads, run("--batch", file, "--json")[1].splitlines()))
    assert [row["status"] for row in rows] == ["known", "error", "abstained", "known"]
    assert rows[0]["origin"] == "Pakistan"


def test_a_batch_takes_the_users_headings_and_needs_a_food(run, tmp_path):
    file = tmp_path / "foods.csv"
    file.write_text("Food,Country\nrice,India\n")
    assert json.loads(run("--batch", file, "--json")[1])["origin"] == "India"
    file.write_text("name,origin\n")
    assert run("--batch", file)[0] == 2


def test_a_known_food_loads_no_heavy_package():
    code = (
        "import sys; from core.cli.main import main; main(['food', 'rice']);"
        "assert not {'torch', 'pandas', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
