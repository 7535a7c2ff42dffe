import pytest

from core.workspace.access.users import Role, User
from core.workspace.entries import Details
from core.workspace.observations.store import Search


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def field(widgets, label):
    return next(each for each in widgets if each.label == label)


@pytest.mark.parametrize(("seconds", "recorded"), [(3600, 1), (0, 2)])
def test_a_double_click_records_once_and_a_later_click_again(
    open_page, analyst, monkeypatch, seconds, recorded
):
    monkeypatch.setattr("dashboard.observations.forms.DOUBLE_CLICK_SECONDS", seconds)
    app = open_page("observations", substance="melamine")
    app.selectbox(key="tested").select("honey (food)").run()
    field(app.text_input, "Lot").set_value("A17")
    click(app, "Present")
    click(app, "Present")
    lots = [each.details.lot for each in analyst.substance("melamine").observations]
    assert lots == ["A17", ""][:recorded]


def test_undo_leaves_a_colleagues_entry_and_a_viewer_has_no_controls(
    open_page, analyst, monkeypatch
):
    analyst.observe("melamine", "honey")
    analyst.as_user(User("ann", frozenset(Role))).observe("melamine", "tea")
    app = open_page("observations", substance="melamine")
    assert any("number 1" in x.value and "present in honey" in x.value for x in app.markdown)
    click(app, "Retract number 1")
    assert [each.author for each in analyst.substance("melamine").observations] == ["ann"]
    viewer = User("vic", frozenset([Role.VIEWER]))
    monkeypatch.setattr("dashboard.session.visitor", lambda: viewer)
    for mode in ("Record", "Plan", "Import"):
        app = open_page("observations", substance="melamine", mode=mode)
        enabled = {button.label for button in app.button if not button.disabled}
        assert enabled.isdisjoint({"Present", "Retract number 1", "Record these results"})
        assert any("analyst role" in each.value for each in app.caption)


def test_the_example_file_is_asked_about_and_cannot_be_stored(open_page):
    app = open_page("observations", mode="Import")
    app.toggle[0].set_value(True).run()
    assert len(app.dataframe[0].value) == 3
    for box in app.selectbox:
        box.select_index(0)
    assert app.run().dataframe[0].value["Tested"].tolist().count("turmeric (food)") == 2
    assert field(app.button, "Import 5 results").disabled


def test_a_ticked_row_is_corrected_with_a_reason_though_another_has_come_in(open_page, analyst):
    analyst.observe("melamine", "honey")
    app = open_page("observations", mode="Browse")
    analyst.observe("lead", "tea")
    key = app.dataframe[0].key

    def ticked():
        app.session_state[key] = {"selection": {"rows": [0], "columns": [], "cells": []}}
        return app

    field(ticked().run().text_input, "Lot").set_value("A17")
    click(ticked(), "Save the correction")
    assert "reason" in app.error[0].value
    field(app.text_input, "Reason, for the history").set_value("No lot.")
    click(ticked(), "Save the correction")
    new = analyst.observations.search(Search())[0]
    assert (new.substance.name, new.replaces, new.details.lot) == ("melamine", 1, "A17")


def test_a_form_refuses_what_is_invalid_and_repeats_what_it_stored(open_page, analyst):
    app = open_page("observations", substance="melamine")
    app.selectbox(key="tested").select("honey (food)").run()
    for level, samples, cause in (("-3", "1", "level"), ("0,52", "0", "samples")):
        field(app.text_input, "Level").set_value(level)
        field(app.text_input, "Samples").set_value(samples)
        click(app, "Present")
        assert cause in app.error[0].value
    field(app.text_input, "Samples").set_value("2")
    field(app.text_input, "Limit").set_value("2,5")
    click(app, "Present")
    (stored,) = analyst.observations.search(Search())
    assert (stored.details.level, stored.details.samples, stored.details.limit) == (0.52, 2, 2.5)
    message = app.success[0].value.replace("\\", "")
    assert "present at 0.52 in honey" in message
    assert "within the limit" in message


def test_a_correction_saves_no_unchanged_row_and_asks_about_a_slip(open_page, analyst):
    details = Details(level=1.234, limit=0, note="Two\nlines")
    analyst.observe("Sudan I", "honey", details=details)
    app = open_page("observations", mode="Browse")
    key = app.dataframe[0].key

    def ticked():
        app.session_state[key] = {"selection": {"rows": [0], "columns": [], "cells": []}}
        return app

    field(ticked().run().text_input, "Reason, for the history").set_value("Checked.")
    click(ticked(), "Save the correction")
    assert "changes nothing" in app.error[0].value
    field(app.text_input, "Substance").set_value("Sudan 1V")
    click(ticked(), "Save the correction")
    assert "Did you mean Sudan IV" in app.error[0].value
    assert analyst.observations.version() == (1, 0)


def test_a_plans_marks_outlast_its_length_and_its_round_stays_open(open_page, analyst):
    app = open_page("observations", substance="Sudan I", mode="Plan")
    numbers = [each.value for each in app.caption if each.value.startswith("FR-")]
    for number, result in ((numbers[1], "Present"), (numbers[8], "Absent")):
        app.session_state[f"result-{number}"] = result
    for samples in (14, 3):
        field(app.run().number_input, "Samples in this round").set_value(samples).run()
    click(app, "Record these results")
    stored = [(x.details.reference, x.present) for x in analyst.observations.search(Search())]
    assert stored == [(numbers[8], False), (numbers[1], True)]
    assert [x.value for x in app.caption if x.value.startswith("FR-")] == numbers[0:3:2]


def test_the_tour_enters_its_result_once_beside_the_visitors_own(analyst, monkeypatch):
    from dashboard import tour

    monkeypatch.setattr(tour, "analyst", lambda: analyst)
    analyst.observe(tour.TESTED, "paprika")
    _, enter = tour.STEPS[4].action
    assert ["went from" in enter() for _ in range(2)] == [True, False]
    assert [x.place.id for x in analyst.substance(tour.TESTED).observations][1:] == ["honey"]


def test_the_replay_shows_learning_even_where_the_running_loss_rises(models):
    from core.analysis.substance.replay import replay, replayable

    for name in replayable(models)[:20]:
        gap = replay(name, models).gap
        assert gap["Bayesian"][-1] < gap["Bayesian"][0] == pytest.approx(gap["Baseline"][-1], 1e-3)
        assert gap["True"].max() < 1e-5
