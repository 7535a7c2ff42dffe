import io
import json

import pandas as pd
import pytest

from core.cli.main import main

DYE = "A synthetic yellow azo dye that is used for wool, leather and paper, and is toxic."


@pytest.fixture
def run(capsys, monkeypatch, analyst):
    for module in (
        "observations.command",
        "observations.lab_import",
        "incidents",
        "substance",
        "food",
    ):
        monkeypatch.setattr(f"core.cli.{module}.Analyst", lambda: analyst)

    def command(*words, code=0):
        assert main(list(map(str, words))) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out) if "--json" in words else out

    return command


def test_record_list_correct_and_retract(run):
    words = "observe", "E102", "--in", "rice", "--level", 2, "--lot", "L1", "--token", "t", "--json"
    assert [run(*words, "--date", "2025-04-30")["observations"] for _ in range(2)] == [1, 1]
    (seen,) = run("food", "rice", "--json")["observed"]
    expected = {"id": "tartrazine", "present": 1, "absent": 0, "last_found": "2025-04-30"}
    assert seen.items() >= expected.items()
    assert "Found in your own samples: tartrazine" in run("food", "rice")
    assert "number 2" in run("observations", "correct", 1, "--absent", "--reason", "Retested.")
    (now,) = run("observations", "list", "Yellow 5", "--json")["observations"]
    assert (now["present"], now["level"], now["lot"], now["replaces"]) == (False, None, "L1", 1)
    assert "reason" in run("observations", "retract", 2, "--reason", " ", code=2)
    run("observations", "retract", 2, "--reason", "=Spilt.")
    assert run("observations", "list", "--json")["total"] == 0
    assert "“Retested.”" in run("observations", "list", "--history")


def test_an_import_asks_and_then_takes_the_answer(run, tmp_path, home):
    file = tmp_path / "lab.csv"
    file.write_text("date,analyte,matrix,result\n2025-04-30,lead,tea,ND\n2025-04-30,tin,tea,<=MRL")
    assert '--result "<=MRL=' in run("import", file, "--dry-run")
    assert not home.exists()
    report = run("import", file, "--json")
    assert (report["kind"], report["added"], report["rejected"][0]["row"]) == ("lab_results", 1, 3)
    report = run("import", file, "--result", "<=MRL=present", "--json")
    assert (report["added"], report["updated"], report["unchanged"]) == (1, 0, 1)


def test_a_filled_in_plan_for_a_substance_with_no_name_imports(run, tmp_path):
    (text := tmp_path / "dye.txt").write_text(DYE)
    plan = run("observations", "plan", "--text", text, "--csv")
    filled = plan.replace(",,,,,,", ",2025-04-30,detected,,,,", 2).replace(
        ",,,,,,", ",2025-04-30,ND,,,,"
    )
    (file := tmp_path / "plan.csv").write_text(filled, encoding="utf-8")
    assert run("import", file, "--json")["added"] == 10
    after = run("observations", "plan", "--text", text, "--json", "--top", 0)
    found = {each["name"] for each in after["places"] if each["present"]}
    assert found
    assert found.isdisjoint(each["name"] for each in after["plan"])
    assert sum(each["samples"] for each in after["plan"]) == 10
    assert after["misplaced"] < after["misplaced_before"]
    leader = run("substance", "--text", text, "--json")["foods"][0]
    assert after["places"][0]["probability"] == pytest.approx(leader["probability"])


def test_a_result_is_stored_with_its_supplier_and_limit_and_repeated(run, caplog):
    caplog.set_level("INFO")
    about = "--supplier", "Acme", "--code", "RM1", "--unit", "mg/kg", "--limit", "500 ppb"
    run("observe", "lead", "--in", "honey", "--level", "0,52", *about)
    assert "present at 0.52 mg/kg" in caplog.text
    assert "supplier Acme, item code RM1. Outcome: breach (limit: 500 ppb)" in caplog.text
    assert run("observations", "list", "--breaches", "--json")["total"] == 1
    assert "within" in run("observations", "correct", 1, "--level", "0.040", "--reason", "Slip.")
    (now,) = run("observations", "list", "--json")["observations"]
    assert run("observations", "list", "--breaches", "--json")["total"] == 0
    keys = "outcome", "limit", "limit_unit", "supplier", "code"
    assert [now[key] for key in keys] == ["within", 500, "ppb", "Acme", "RM1"]


def test_invalid_details_slips_and_empty_corrections_store_nothing(run, analyst):
    observe = "observe", "Sudan I", "--in", "honey"
    for wrong in ("--level=-3", "--level=1,234", "--samples=0", "--limit=low"):
        run(*observe, wrong, code=2)
    assert "Did you mean Sudan IV" in run("observe", "Sudan 1V", "--in", "honey", code=2)
    run(*observe)
    correct = "observations", "correct", 1, "--reason", "Why not."
    assert "changes nothing" in run(*correct, "--in", "honey", "--substance", "sudan 1", code=2)
    assert "Did you mean" in run(*correct, "--substance", "Sudan 1V", code=2)
    assert analyst.observations.version() == (1, 0)
    assert "number 2" in run(*correct, "--substance", "Sudan 1V", "--new-substance")


def test_a_plans_sample_counts_once_however_it_is_entered(run, tmp_path, analyst):
    def imported(plan, *options):
        plan.to_csv(file := tmp_path / "plan.csv", index=False)
        report = run("import", file, "--json", *options)
        return report["added"], report["updated"], analyst.substance("Sudan I").observed

    def next_round():
        text = run("observations", "plan", "Sudan I", "--csv")
        return pd.read_csv(io.StringIO(text), dtype=str).assign(result="ND")

    first = next_round()
    number, place = first.loc[0, ["sample number", "place"]]
    run("observe", "Sudan I", "--in", place, "--absent", "--reference", number)
    assert imported(first)[2] == 10
    assert imported(next_round()) == (10, 0, 20)
    first.loc[3, "result"] = "detected"
    assert imported(first, "--repeats", "revision") == (0, 1, 20)
