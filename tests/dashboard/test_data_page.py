# ruff: noqa: F401, F811 (`services` is a fixture)
import pytest
from streamlit.testing.v1 import AppTest

from core.workspace.access.users import Role, User
from tests.local_services import impatient, notification, services

TABLE = b"date,hazard,product\n2025-02-01,melamine,=cumin <br>\n**soon**,lead,tea\n"


def press(app, label):
    assert not next(each for each in app.button if each.label == label).click().run().exception


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.caption, *app.error, *app.success])


@pytest.mark.parametrize("tab", ["Sources", "Import", "Update", "Incidents", "History"])
def test_every_tab_opens_with_the_cut_off_and_asks_no_service(open_page, models, services, tab):
    app = open_page("data", tab=tab)
    assert f"end on {models.cutoff}" in text(app)
    assert (list(app.error), services.asked) == ([], [])


def test_a_file_is_previewed_imported_found_and_undone(open_page, analyst):
    app = open_page("data", tab="Import")
    app.file_uploader[0].set_value(("*a*.csv", TABLE, "text/csv")).run()
    rejected, understood = (each.value for each in app.dataframe)
    assert (rejected["Row"].tolist(), understood["Food"].tolist()) == ([3], ["cumin"])
    assert analyst.incidents.history() == []

    press(app, "Import this file")
    assert "Imports add 1 incident in food" in text(app)
    found = open_page("data", tab="Incidents", search="cumin").dataframe[0].value
    assert found["As written"].tolist() == ["melamine in =cumin <br>"]

    app = open_page("data", tab="History")
    assert r"\*a\*" in text(app)
    press(app, "Undo this import")
    assert "give a reason" in app.error[0].value
    app.text_input[0].set_value("the wrong site")
    press(app, "Undo this import")
    assert "Undone by" in text(app)
    assert "Reason: the wrong site" in text(app)
    assert not analyst.models.imported


def test_a_viewer_is_offered_no_way_to_write(open_page, analyst, monkeypatch):
    analyst.importer.commit(analyst.importer.preview_file(TABLE, "a.csv"))
    viewer = analyst.as_user(User("vic", frozenset([Role.VIEWER])))
    monkeypatch.setattr("dashboard.data.reports.analyst", lambda: viewer)
    for tab in ("Import", "Update", "History"):
        app = open_page("data", tab=tab)
        assert [each for each in [*app.main.button, *app.file_uploader] if not each.disabled] == []


def test_a_file_without_the_columns_gets_a_question(open_page):
    app = open_page("data", tab="Import")
    app.file_uploader[0].set_value(("a.csv", b"name\nsalt", "text/csv")).run()
    assert "Before this file can be used" in text(app)


def test_a_repeat_is_imported_only_on_the_users_word(open_page, analyst):
    analyst.importer.commit(analyst.importer.preview_file(TABLE, "a.csv"))
    app = open_page("data", tab="Import")
    app.file_uploader[0].set_value(("b.csv", TABLE + b"2025-03-01,lead,tea", "text/csv")).run()
    assert "1 row may be stored already" in text(app)
    assert next(each for each in app.button if each.label == "Import this file").disabled
    next(each for each in app.radio if each.label == "What are they?").set_value("new").run()
    press(app, "Import this file")
    assert len(analyst.models.imported) == 3


def test_an_update_fails_politely_and_then_works(open_page, services):
    services.notifications = [notification("2025.0001", "2025-01-10")]
    services.script = [(403, {})]
    app = open_page("data", tab="Update")
    press(app, "Update from RASFF")
    assert "error 403" in app.error[0].value
    press(app, "Update from RASFF")
    assert "Imports add 1 incident" in text(app)


def describe(name):
    app = AppTest.from_string(
        "import streamlit as st\n"
        "from dashboard.substance.wikipedia import fill_description, wikipedia_lead\n"
        "fill_description()\n"
        "st.text_input('Name', key='substance')\n"
        "st.text_area('Description', key='description')\n"
        "wikipedia_lead(st.container())",
        default_timeout=60,
    ).run()
    return app.text_input[0].set_value(name).run()


def test_wikipedia_fills_the_box_from_an_exact_title_on_request(services):
    services.articles = {"Zorbamycin": "An antibiotic."}
    app = describe("zorbamycin")
    assert services.asked == []
    press(app, "Fetch from Wikipedia")
    assert app.text_area[0].value == "An antibiotic."
    assert "wiki/Zorbamycin) ([CC BY-SA" in text(app)


def test_wikipedia_never_takes_the_top_hit(services):
    services.articles = {"Black Eyed Peas": "A pop group.", "Black eyed pea (food)": "A bean."}
    app = describe("black eyed")
    press(app, "Fetch from Wikipedia")
    assert app.text_area[0].value == ""
    assert app.button(key="article-1").click().run().text_area[0].value == "A bean."


def test_a_hanging_service_gives_an_error_on_either_page(open_page, services, impatient):
    services.script = ["trickling body", "silent"]
    pages = {"Update from openFDA": open_page("data", tab="Update")}
    pages["Fetch from Wikipedia"] = describe("zorbamycin")
    for button, app in pages.items():
        press(app, button)
        assert "did not answer within" in app.error[0].value


def test_the_demo_offers_no_update(open_page, monkeypatch, tmp_path):
    monkeypatch.setenv("FOODRISK_SERVE_DEMO", "1")
    monkeypatch.setattr("dashboard.access.demo.visits.root", tmp_path / "demo")
    monkeypatch.setattr("dashboard.access.demo.visits._visits", {})
    tabs = open_page("data", tab="Update").tabs
    assert [each.label for each in tabs] == ["Sources", "Import", "Incidents", "Limits", "History"]
