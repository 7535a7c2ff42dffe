# ruff: noqa: F401, F811 (`services` is a fixture)
import json
import subprocess
import sys

import pytest

from core.cli.main import main
from tests.local_services import notification, services


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "incidents.csv"
    path.write_text("date,hazard,product\n2025-02-01,melamine,cumin\nsoon,lead,tea\n")
    return str(path)


@pytest.fixture
def ask(capsys):
    def run(*words, code=0):
        assert main([*words, "--json"]) == code
        return json.loads(capsys.readouterr().out)

    return run


def test_import_list_and_undo(ask, file, services):
    assert ask("import", file, "--dry-run")["number"] is None
    report = ask("import", file)
    assert [report[key] for key in ("kind", "added", "updated", "unchanged")] == [
        "own_table",
        1,
        0,
        0,
    ]
    assert report["rejected"] == [
        {"row": 3, "reason": "“soon” is not a date: write it as 2025-04-30."}
    ]
    assert ask("substance", "melamine")["cutoff"] == "2025-02-01"
    [undone] = ask("imports", "--undo", "1")["imports"]
    assert undone["undone_by"]
    assert ask("substance", "melamine")["cutoff"] < "2025"
    assert services.asked == []


def test_readable_output(file, capsys):
    assert (main(["import", file]), main(["imports"]), main(["import", f"{file}x"])) == (0, 0, 2)
    out, err = capsys.readouterr()
    for text in ("1 incident added", "Row 3: “soon”", "--undo 1", "standing"):
        assert text in out
    assert "cannot be read" in err


def test_one_failing_service_does_not_stop_the_other(ask, services):
    services.notifications = [notification("2025.0001", "2025-01-10")]
    services.script = [(403, {})]
    rasff, openfda = ask("update", code=2)["sources"]
    assert (rasff["read_to"], openfda["read_to"], openfda["error"]) == (None, "2025-06-30", None)
    assert [each["added"] for each in ask("update", "--source", "rasff")["sources"]] == [1]


def test_a_known_substance_stays_light_after_an_import(ask, file):
    ask("import", file)
    script = (
        "import sys; from core.cli.main import main; main(['substance', 'melamine', '--json']);"
        "sys.exit(sorted({'pandas', 'torch', 'requests'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["cutoff"] == "2025-02-01"


def test_a_repeat_is_shown_and_needs_an_option(ask, file, tmp_path, capsys):
    ask("import", file)
    assert ask("import", file)["number"] is None
    later = tmp_path / "later.csv"
    later.write_text("date,hazard,product\n2025-02-01,melamine,cumin\n2025-03-01,lead,tea\n")
    assert main(["import", str(later)]) == 2
    said = capsys.readouterr().err
    assert "Row 2 and (2025-02-01) melamine in cumin: no difference" in said
    assert "--repeats skip" in said
    report = ask("import", str(later), "--repeats", "skip")
    assert (report["added"], report["unchanged"], report["repeats"][0]["answer"]) == (1, 1, "skip")


def test_lab_files_are_listed_and_undone_beside_incidents(ask, file, tmp_path):
    lab = tmp_path / "lab.csv"
    lab.write_text("date,hazard,product,test result\n2025-04-17,Salmonella,turmeric,negative")
    assert ask("import", str(lab), "--incidents")["added"] == 0
    ask("import", file)
    ask("import", str(lab))
    listed = ask("imports", "--undo", "L1")["imports"]
    assert [(x["number"], bool(x["undone_by"])) for x in listed] == [("L1", True), (1, False)]
