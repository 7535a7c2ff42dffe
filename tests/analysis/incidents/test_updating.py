# ruff: noqa: F401, F811 (`services` is a fixture)
from datetime import date

import pytest

from core.analysis.incidents.browsing import browse
from core.analysis.incidents.updating import FEEDS, next_start, update, update_all
from core.errors import InputError
from core.models.recalls.model import Recalls
from tests.local_services import TODAY, impatient, notification, recall, services

RASFF, OPENFDA = FEEDS["rasff"], FEEDS["openfda"]


def run(analyst, feed=RASFF, since=None):
    *_, last = update(feed, analyst.importer, since)
    return last


def counts(progress):
    return progress.report.added, progress.report.updated, progress.report.unchanged


def test_an_update_reads_recent_days_again_for_revisions_and_withdrawals(analyst, services):
    days = ["2024-12-31", "2025-01-01", "2025-05-01", "2025-06-30"]
    services.notifications = [notification(f"2025.000{n}", day) for n, day in enumerate(days)]
    first = run(analyst)
    assert (counts(first), first.read_to, first.done) == ((3, 0, 0), TODAY, 1)
    assert len(analyst.incidents.history()) == 1

    services.notifications[2]["NOTIFICATION_STATUS_DESC"] = "EC withdrawn"
    assert counts(run(analyst)) == (0, 1, 1)
    assert [each.reference for each in analyst.models.imported] == ["2025.0003", "2025.0001"]


def test_an_interrupted_update_keeps_whole_periods_and_goes_on(analyst, services):
    services.notifications = [notification("2025.0001", "2025-01-10")]
    services.notifications += [notification(f"2025.{n}", "2025-02-10") for n in range(1000, 1150)]
    services.script = [None, None, (403, {})]  # February fails on its second page
    stopped = run(analyst)
    assert (counts(stopped), stopped.read_to) == ((1, 0, 0), date(2025, 1, 31))
    assert "403" in stopped.error
    assert counts(run(analyst)) == (150, 0, 0)
    assert "NOTIF_DATE_FROM=2025-02-01" in services.asked[3]


def test_undoing_an_update_lets_it_be_read_again(analyst, services):
    services.notifications = [notification("2025.0001", "2025-01-10")]
    analyst.incidents.undo(run(analyst).report.number)
    assert not analyst.models.imported
    assert counts(run(analyst)) == (1, 0, 0)


def test_starting_elsewhere_does_not_move_the_next_start_wrongly(analyst, services):
    run(analyst, since=date(2025, 3, 1))
    services.script = [None, (403, {})]
    run(analyst, since=date(2020, 1, 1))
    assert next_start(RASFF, analyst.importer) == date(2025, 1, 1)
    with pytest.raises(InputError, match="today"):
        run(analyst, since=date(2025, 7, 1))


def test_one_reference_from_the_service_and_a_file_is_one_incident(analyst, services):
    services.notifications = [notification("2025.0010", "2025-01-10")]
    run(analyst)
    export = (
        b"reference,subject,date,notifying_country\n2025.001,Melamine in cumin,10-01-2025,Italy"
    )
    assert analyst.importer.preview_file(export, "export.csv").report.unchanged == 1
    assert [each.origins for each in analyst.models.imported] == [("India", "Peru")]


def test_a_recall_reported_over_two_periods_is_one_incident(analyst, services):
    services.recalls = [recall("7", "20250108"), recall("7", "20250301", "Cinnamon sticks")]
    run(analyst, OPENFDA)
    [found] = browse("sticks ground", analyst.shipped, analyst.incidents)
    assert (found.date, found.hazards, found.food) == (date(2025, 1, 8), ("lead",), "cinnamon")
    assert len(analyst.models.imported) == 1


def test_a_period_that_failed_is_not_marked_as_read(analyst, services):
    services.recalls = [recall("7", "20250108")]
    services.script = [(404, {"error": {"code": "SERVER_ERROR"}})]
    assert "SERVER_ERROR" in run(analyst, OPENFDA).error
    assert counts(run(analyst, OPENFDA)) == (1, 0, 0)


def test_undoing_an_earlier_update_opens_its_period_again(analyst, services):
    services.notifications = [notification("2025.0001", "2025-01-10")]
    services.script = [None, (403, {})]
    first, _ = run(analyst), run(analyst)
    analyst.incidents.undo(first.report.number)
    assert counts(run(analyst)) == (1, 0, 0)
    assert next_start(RASFF, analyst.importer) == date(2025, 4, 2)


def test_hanging_services_report_progress_and_are_waited_for_together(analyst, services, impatient):
    services.script = ["silent", "trickling body"]
    steps = list(update_all([RASFF, OPENFDA], analyst.importer))
    first_error = next(at for at, (_, progress) in enumerate(steps) if progress.error)
    assert {feed for feed, progress in steps[:first_error] if progress.waited} == {RASFF, OPENFDA}
    assert sum(bool(progress.error) for _, progress in steps) == 2
    assert analyst.incidents.history() == []


def test_a_recall_that_ships_is_not_counted_again(analyst, services):
    shipped = analyst.shipped.model(Recalls.load).latest_fda_events[-1]
    services.recalls = [
        recall(shipped, "20250402"),
        recall("7", "20250108"),
        recall("8", "20240110"),
    ]
    assert sum(run(analyst, OPENFDA, date(2024, 1, 1)).report.not_counted.values()) == 2
    assert [each.reference for each in analyst.models.imported] == ["7"]


def test_an_update_that_finds_nothing_new_is_not_recorded(analyst, services):
    services.notifications = [notification("2025.0001", "2025-06-10")]
    run(analyst)
    assert (run(analyst).report.number, len(analyst.incidents.history())) == (None, 1)
