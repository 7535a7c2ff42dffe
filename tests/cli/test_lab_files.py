import json

import pytest

from core.cli.main import main

HEADER = "sample id,date,substance,food,result\n"


@pytest.fixture
def run(capsys, monkeypatch, analyst, tmp_path):
    for module in ("observations.lab_import", "incidents"):
        monkeypatch.setattr(f"core.cli.{module}.Analyst", lambda: analyst)

    def command(text, *words, code=0):
        (file := tmp_path / "lab.csv").write_text(text)
        assert main(["import", str(file), *words]) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words else out + err

    return command


def test_a_table_with_a_result_is_lab_results_unless_the_user_says_otherwise(run):
    text = "date,hazard,product,result\n2025-04-17,lead,turmeric,0.02"
    assert run(text, "--dry-run", "--json")["kind"] == "lab_results"
    assert run(text, "--dry-run", "--json", "--incidents")["kind"] == "own_table"
    assert "does not go with" in run(text, "--incidents", "--again", code=2)


def test_the_output_says_how_it_was_read_and_what_to_do(run):
    said = run(f"{HEADER}1,2025-04-17,lead,rice,0.9")
    assert "result from “result”" in said
    assert "foodrisk imports --undo L1" in said
    said = run(revised := f"{HEADER}1,2025-04-17,lead,rice,ND\n2,,tin,tea,ND", code=2)
    assert "Nothing was stored" in said
    assert run(revised, "--json", code=2)["number"] is None
    assert "observation 1: 0.9 in rice" in said
    assert "--repeats revision" in said
    assert "--undo" not in said
    report = run(revised, "--repeats", "2=revision", "--json")
    assert (report["added"], report["updated"], report["number"]) == (1, 1, "L2")
    assert report["repeats"][0]["observation"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "material,substance,limit,unit,date\nrice,lead,0.1,mg/kg,2025-04-17",
        '[{"pesticide_residue_name": "Captan", "product_code": "0130010", "mrl_value": "10"}]',
    ],
)
def test_a_file_of_limits_names_the_command_that_takes_it(run, text):
    assert "foodrisk limits --import" in run(text, code=2)


def test_an_ambiguous_date_names_its_option_and_stores_nothing(run, home):
    assert "--dates day-first" in run(f"{HEADER}1,03/04/2025,lead,rice,0.9", code=2)
    assert not home.exists()
