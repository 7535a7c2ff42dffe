import datetime
import json
import re

import pytest

from core.analysis.alerts.answer import list_alerts
from core.analysis.alerts.describe_alerts import alerts_json, by_family
from core.analysis.alerts.digest import digest_bytes
from core.analysis.alerts.replay import replay_warnings
from core.analysis.alerts.signing import acknowledge, mark_reviewed
from core.analysis.analyst import Analyst
from core.analysis.food.names import forget_reading, reading_named, remember_reading
from core.analysis.history import history
from core.analysis.incidents.matching import standing_matches
from core.analysis.materials.decisions import about, decide
from core.analysis.materials.lists import rename_list, saved_list, to_saved
from core.cli.main import main
from core.errors import InputError, RoleError
from core.sources.materials import read_materials
from core.workspace.access.users import Role, User
from core.workspace.alerts.store import last_listing
from core.workspace.incidents.store import Watched
from core.workspace.materials.store import Decision, MaterialLists

SPICES = "material,origin,code\ncumin,India,A1\ntahini,,A2\nqzxv wqpt,,A3"


def save(analyst, text=SPICES, cutoff=None):
    MaterialLists(analyst.database).record(
        "spices",
        [to_saved(each, "") for each in read_materials(text, "spices.csv").materials],
        [],
        source="spices.csv",
        model_version="test",
        cutoff=cutoff or analyst.shipped.cutoff,
        digest=text,
    )


def add(analyst, *rows, repeats=None):
    """Import rows of reference, date, hazard, product, origin and optionally status."""
    lines = (row + "," * (5 - row.count(",")) for row in rows)
    data = "\n".join(["reference,date,hazard,product,origin,status", *lines]).encode()
    preview = analyst.importer.preview_file(data, "new.csv", repeats={None: repeats or "new"})
    return analyst.importer.commit(preview).number


def ask(analyst, since=None, name="spices"):
    return list_alerts(name, analyst.models, analyst.database, since)


def found(analyst, **options):
    alerts = ask(analyst, **options).alerts
    return {(x.row.material.name, x.hazard.name): x.references for x in alerts}


def test_new_is_what_arrived_after_the_review_whatever_its_date(analyst):
    add(analyst, "2025.5001,2025-06-01,lead,cumin,India")
    save(analyst)
    assert found(analyst) == {}
    number = add(analyst, "Q-1,2019-03-01,melamine,cumin,India")
    save(analyst, SPICES + "\nrice,,A4")  # neither screening again nor looking clears it
    assert found(analyst) == found(analyst) == {("cumin", "melamine"): ["Q-1"]}
    assert found(analyst, since=datetime.date(2025, 6, 1)) == {("cumin", "lead"): ["2025.5001"]}
    analyst.incidents.undo(number)
    assert found(analyst) == {}


def test_incidents_match_by_food_and_origin_and_are_grouped_by_family(analyst):
    save(analyst)
    add(
        analyst,
        "Q-1,2025-02-01,Salmonella Agona,cumin,India",
        "Q-2,2025-02-02,Salmonella Typhimurium,cumin,",
        "Q-3,2025-02-03,Salmonella,cumin,Egypt",
        "Q-4,2025-02-04,lead,sesame seeds,Sudan",
        "Q-5,2025-02-05,lead,tuna,India",
        "Q-6,2025-02-06,lead,cumin,India,withdrawn",
        "2024.9001,2024-06-01,lead,cumin,India",
    )
    assert found(analyst) == {("cumin", "Salmonella"): ["Q-2", "Q-1"], ("tahini", "lead"): ["Q-4"]}
    assert ask(analyst).covered == 1


def test_an_acknowledged_alert_returns_only_with_new_evidence(analyst):
    save(analyst)
    add(analyst, "2025.5001,2025-02-01,lead,cumin,India")
    answer = ask(analyst)
    for _ in range(2):
        acknowledge(answer, [answer.alerts[0].id], "Lot held", analyst.database)
    (event,) = [x for x in history(analyst.database).events if x.kind == "alert"]
    assert (event.reason, "lead in cumin" in event.what) == ("Lot held", True)

    save(analyst, "material,origin,code\nrice,,A4\nground cumin,India,A1")
    rename_list("spices", "bought", analyst.database)
    add(analyst, "2025.5001,2025-02-02,lead,cumin seeds,India", repeats="revision")
    answer = ask(analyst, name="bought")
    assert (answer.alerts, answer.acknowledged[0].acknowledgement.note) == ([], "Lot held")
    add(analyst, "Q-2,2025-01-15,lead,cumin,India")
    assert found(analyst, name="bought") == {("ground cumin", "lead"): ["Q-2"]}


def test_only_an_analyst_can_sign_and_only_what_was_shown(analyst):
    save(analyst)
    add(analyst, "Q-1,2025-02-01,lead,cumin,India")
    shown = ask(analyst)
    viewer = analyst.database.as_user(User("guest", frozenset([Role.VIEWER])))
    with pytest.raises(RoleError):
        acknowledge(shown, [shown.alerts[0].id], "", viewer)
    add(analyst, "Q-2,2025-03-01,lead,cumin,India")
    with pytest.raises(InputError, match="no open alert"):
        acknowledge(ask(analyst), [shown.alerts[0].id], "", analyst.database)
    mark_reviewed(shown, "Weekly", analyst.database)
    assert found(analyst) == {("cumin", "lead"): ["Q-2"]}
    assert ask(analyst).since_is == "reviewed"


def test_a_revision_is_new_only_for_what_it_adds(analyst):
    add(analyst, "2025.5001,2025-02-01,lead,cumin,India", "2025.5002,2025-02-01,tin,cumin,Egypt")
    save(analyst)
    revised = (
        "2025.5001,2025-02-01,lead; cadmium,cumin,India",
        "2025.5002,2025-02-01,tin,cumin,India",
    )
    add(analyst, *revised, repeats="revision")
    assert found(analyst) == {("cumin", "cadmium"): ["2025.5001"], ("cumin", "tin"): ["2025.5002"]}


def test_warnings_come_from_any_origin_and_from_related_foods(analyst):
    save(analyst)
    rows = [f"2025.{5001 + n},2025-02-{n + 1:02},melamine,sesame oil,China" for n in range(20)]
    rows += [f"2025.{6001 + n},2025-02-{n + 1:02},melamine,cumin,Peru" for n in range(2)]
    rows += [f"2025.{7001 + n},2025-02-{n + 1:02},Salmonella,tahini,Syria" for n in range(25)]
    add(analyst, *rows)
    kinds = {(x.row.material.name, x.hazard.name): x.kinds for x in ask(analyst).alerts}
    assert kinds == {
        ("cumin", "melamine"): ("new",),
        ("tahini", "Salmonella"): ("rising", "incidents"),
        ("tahini", "melamine"): ("spread",),
    }


def test_alerts_are_grouped_as_in_the_plan_with_the_severe_first(analyst):
    save(analyst)
    hazards = "missing health certificate", "chlorpyrifos", "acetamiprid", "Salmonella"
    add(analyst, *(f"Q-{n},2025-02-01,{name},cumin,India" for n, name in enumerate(hazards)))
    groups = by_family(ask(analyst).alerts)
    assert list(groups)[:2] == ["Salmonella", "pesticide residues"]
    assert list(map(len, groups.values())) == [1, 2, 1]


def test_what_was_signed_survives_an_export(analyst, tmp_path, monkeypatch):
    save(analyst)
    add(analyst, "Q-1,2025-02-01,lead,cumin,India")
    mark_reviewed(ask(analyst), "Weekly", analyst.database)
    add(analyst, "Q-2,2025-02-02,tin,cumin,India", "Q-3,2025-02-03,melamine,tahini,")
    acknowledge(ask(analyst), [ask(analyst).alerts[0].id], "Held", analyst.database)
    assert main(["export", str(tmp_path / "all.zip")]) == 0
    monkeypatch.setenv("FOODRISK_HOME", str(tmp_path / "other"))
    assert main(["import", str(tmp_path / "all.zip")]) == 0
    restored = alerts_json(ask(Analyst(analyst.shipped, encoder=analyst.encoder)))
    assert restored == alerts_json(ask(analyst))
    assert (len(restored["alerts"]), len(restored["acknowledged"])) == (1, 1)


def test_an_oil_is_alerted_to_its_seeds_residues_but_not_their_microbes(analyst):
    save(analyst, "material\nsesame oil")
    add(analyst, "Q-1,2025-02-01,Salmonella; chlorpyrifos,sesame seeds,India")
    assert found(analyst) == {("sesame oil", "chlorpyrifos"): ["Q-1"]}


def test_newer_shipped_counts_are_new_to_a_list_saved_before_them(analyst):
    save(analyst, cutoff="2024-06-30")
    evidence = [each for alert in ask(analyst).alerts for each in alert.evidence]
    assert min(each.date for each in evidence) == datetime.date(2024, 7, 1)
    mark_reviewed(ask(analyst), "", analyst.database)
    assert found(analyst) == {}


def test_unread_and_left_out_rows_get_no_alerts_and_are_named(analyst):
    save(analyst)
    cumin = saved_list("spices", analyst.database).materials[0]
    left_out = about(cumin, Decision("left out", "yes", reason="Not bought"))
    decide("spices", [left_out], analyst.models.substances, analyst.database)
    add(analyst, "Q-1,2025-02-01,lead,cumin,India")
    answer = ask(analyst)
    assert not answer.alerts
    assert [row.material.name for row in answer.unwatched] == ["cumin", "qzxv wqpt"]
    assert "Not bought" in digest_bytes(answer).decode()


def test_the_command_and_its_digest(analyst, tmp_path, capsys):
    save(analyst, "material,supplier\ncumin,<img src=x onerror=1>")
    add(analyst, "<b>1,2025-02-01,lead,cumin,India")
    digest = tmp_path / "digest.html"
    assert main(["alerts", "--list", "Spices", "--json", "--out", str(digest)]) == 0
    answer = json.loads(capsys.readouterr().out)
    (alert,) = answer["alerts"]
    assert (alert["material"], alert["hazard"], alert["references"]) == ("cumin", "lead", ["<b>1"])
    assert alert["what"] == "1 new incident in cumin from India."
    page = digest.read_text("utf-8")
    assert "&lt;img" in page
    assert "more than 90 days old" in page
    assert not re.search(r"<(img|script|link|b>1)|https?:|url\(", page)

    assert main(["alerts", "--list", "spices", "--acknowledge", alert["id"]]) == 0
    assert "No open alert" in capsys.readouterr().out
    assert main(["alerts", "--list", "herbs"]) == 2
    assert main(["alerts", "--list", "spices", "--since", "2999-01-01"]) == 2
    assert main(["alerts", "--list", "spices", "--since", "2025-01-01", "--reviewed"]) == 2


def test_the_example_warns_of_ethylene_oxide_in_sesame_in_its_first_month(models):
    sesame = replay_warnings(models)[0]
    assert (sesame.food.id, sesame.warning.kind, sesame.warning.notifications) == (
        "sesame",
        "new",
        2,
    )
    assert sesame.after_warning == sesame.total - 2 > 300


def test_an_incident_in_a_blend_raises_an_alert_for_each_of_its_foods(analyst):
    save(analyst)
    add(analyst, "Q-1,2025-03-01,lead,cumin and coriander mix,India")
    add(analyst, "Q-2,2025-03-01,lead,turmeric and coriander mix,India")
    assert found(analyst) == {("cumin", "lead"): ["Q-1"]}


def test_a_corrected_name_reaches_imported_incidents_until_it_is_withdrawn(analyst):
    def reported():
        hazards = analyst.food("cumin").hazards
        return next(x.reported for x in hazards if x.substance.name == "lead")

    save(analyst)
    add(analyst, "Q-1,2025-03-01,lead,ZQX 4410,India")
    before = reported()
    assert found(analyst) == {}
    cumin = reading_named("cumin", analyst.models)
    remember_reading("zqx 4410", cumin, analyst.database)
    assert (found(analyst), reported()) == ({("cumin", "lead"): ["Q-1"]}, before + 1)
    forget_reading("zqx 4410", analyst.database)
    assert (found(analyst), reported()) == ({}, before)


def test_only_the_watched_foods_and_the_recent_incidents_are_read(analyst):
    def read(recent):
        only = Watched(["cumin"], recent)
        pairs = standing_matches(analyst.shipped, analyst.incidents, only=only)
        return {entry.reference for entry, _ in pairs}

    add(analyst, "Q-1,2025-03-01,lead,cumin,", "Q-2,2025-05-01,lead,tuna,")
    add(analyst, "Q-3,2025-03-02,lead,ZQX 4410,")
    listing = last_listing(analyst.database)
    add(analyst, "Q-4,2019-03-01,lead,rice,")
    assert read(datetime.date(2025, 5, 1)) == {"Q-1", "Q-2"}
    assert read(listing) == {"Q-1", "Q-4"}
    remember_reading("zqx 4410", reading_named("cumin", analyst.models), analyst.database)
    assert read(listing) == {"Q-1", "Q-3", "Q-4"}
