import pytest

from core.workspace.access.users import Role, User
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
