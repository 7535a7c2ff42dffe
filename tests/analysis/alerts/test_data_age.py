# ruff: noqa: F401, F811 (`services` is a fixture)
import json
from datetime import date, timedelta

import pytest

from core.analysis.alerts.data_age import DataAge, data_age
from core.analysis.incidents.updating import FEEDS, update
from core.cli.main import main
from tests.local_services import TODAY, services


def read_to(analyst):
    return data_age(analyst.shipped, analyst.database).read_to["RASFF"]


def run(analyst, since=None):
    *_, last = update(FEEDS["rasff"], analyst.importer, since)
    return last.report.number


def test_data_is_old_after_90_days_and_only_the_old_service_is_named():
    days = {"RASFF": TODAY - timedelta(90), "openFDA": TODAY - timedelta(91)}
    age = DataAge(days, TODAY)
    assert age.stale == ["openFDA"]
    assert "RASFF" not in age.notice
    assert not DataAge(days, TODAY - timedelta(1)).notice


def test_only_an_update_with_no_gap_behind_it_makes_the_data_current(analyst, services):
    shipped = read_to(analyst)
    file = b"reference,date,hazard,product\n2025.5001,2025-06-29,lead,cumin"
    analyst.importer.commit(analyst.importer.preview_file(file, "one.csv"))
    run(analyst, since=date(2025, 6, 1))
    assert read_to(analyst) == shipped

    services.script = [None, (403, {})]
    stopped = run(analyst)
    assert read_to(analyst) == shipped + timedelta(31)
    run(analyst)
    assert read_to(analyst) == TODAY  # though the service had nothing to add
    analyst.incidents.undo(stopped)
    assert read_to(analyst) == shipped


@pytest.mark.parametrize(
    "command", [["substance", "melamine"], ["food", "cumin"], ["label", "Rice, cumin, salt"]]
)
def test_commands_say_that_the_data_is_old(command, capsys):
    assert main(command) == main([*command, "--json"]) == 0
    *readable, answer = capsys.readouterr().out.splitlines()
    age = json.loads(answer)["data_age"]
    assert age["stale"]
    assert any(age["notice"] in line for line in readable)
