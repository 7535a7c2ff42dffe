import pytest

from core.workspace.materials.store import MaterialLists


def labelled(widgets, start):
    return [widget for widget in widgets if widget.label.startswith(start)][-1]


def press(app, label):
    labelled(app.button, label).click().run()
    assert not app.exception


def show(app, tab):
    app.session_state["tab"] = tab
    assert not app.run().exception


@pytest.fixture
def app(open_page):
    app = open_page("materials")
    rows = b"Material;Origin\nblack pepper;Brazil\nnutmeg;Idn.\n"
    app.file_uploader[0].upload("ours.csv", rows).run()
    press(app, "Screen this list")
    return app


def test_an_override_needs_a_reason_and_is_there_on_the_next_visit(app, open_page):
    labelled(app.selectbox, "Material").select("Row 2: black pepper (Brazil)").run()
    labelled(app.selectbox, "Hazard").select("Salmonella").run()
    labelled(app.selectbox, "Rating").select("low")
    press(app, "Save rating")
    assert "Give a reason" in app.error[0].value
    labelled(app.selectbox, "Rating").select("low")
    labelled(app.text_input, "Reason").set_value("Steam treated")
    press(app, "Save rating")
    plan = open_page("materials", list="ours").dataframe[-1].value
    overridden = plan[plan["Override"].str.contains("Steam treated")]
    assert overridden[["Hazard", "Rating"]].to_numpy().tolist() == [["Salmonella", "low"]]


def test_correcting_a_row_clears_the_warning(app):
    assert "1 row" in app.warning[0].value
    show(app, "How rows were read")
    labelled(app.selectbox, "Read the origin").select("Indonesia")
    app.session_state["tab"] = "How rows were read"
    press(app, "Save correction")
    assert not app.warning


def test_a_near_country_is_one_click_away(open_page):
    app = open_page("materials")
    app.file_uploader[0].upload("ours.csv", b"material,origin\nvanilla,Madagscar\n").run()
    press(app, "Screen this list")
    press(app, "Read it as from Madagascar")
    assert app.session_state.screening.rows[0].read_as == "vanilla from Madagascar"


def submit(app, tab, label):
    app.session_state["tab"] = tab
    press(app, label)
    return app.session_state.screening


def test_a_row_is_read_as_a_blend_with_a_use(app):
    show(app, "How rows were read")
    labelled(app.multiselect, "Read the name").set_value(["cumin", "peanut"])
    labelled(app.selectbox, "Use").select("ready to eat")
    row = submit(app, "How rows were read", "Save correction").rows[1]
    assert ([part.name for part in row.parts], row.use) == (["cumin", "peanut"], "ready to eat")


def test_frequencies_a_budget_and_fraud_scores_are_saved(app):
    show(app, "Settings")
    labelled(app.number_input, "Tests a year when rated high").set_value(7)
    assert submit(app, "Settings", "Save settings").schedule.entries[0].wanted == 7
    show(app, "Schedule")
    labelled(app.number_input, "Budget").set_value(500)
    assert 0 < submit(app, "Schedule", "Save budget").schedule.cost <= 500
    show(app, "Fraud")
    labelled(app.selectbox, "Detection").select("5")
    assert submit(app, "Fraud", "Save scores").fraud[0].lines[0].detectability == 5


def test_every_tab_opens_for_the_sample(open_page):
    app = open_page("materials")
    press(app, "a spice importer")
    for tab in [tab.label for tab in app.tabs]:
        show(app, tab)
        assert not app.error


def test_an_unknown_list_is_a_sentence(open_page):
    assert "No saved list" in open_page("materials", list="nothing").error[0].value


def test_an_open_tab_follows_a_newer_version_and_saves_nothing(app, open_page, analyst):
    other = open_page("materials")
    other.file_uploader[0].upload("june.csv", b"material\ncumin\n").run()
    labelled(other.selectbox, "Or as a new version").select("ours").run()
    press(other, "Screen this list")
    for tab in (app.run(), open_page("materials", list="ours")):
        assert any("material added" in caption.value for caption in tab.caption)
    assert len(MaterialLists(analyst.database).screenings("ours")) == 2


def test_a_list_is_saved_under_the_typed_name_then_renamed_and_archived(open_page, analyst):
    app, lists = open_page("materials"), MaterialLists(analyst.database)
    app.file_uploader[0].upload("ours.csv", b"material\ncumin\n").run()
    labelled(app.text_input, "Save as").set_value("Site A")
    press(app, "Screen this list")
    assert lists.names() == ["Site A"]
    labelled(app.text_input, "New name").set_value("Site B")
    press(app, "Rename")
    press(app, "Archive")
    assert (lists.names(), lists.names(archived=True)) == ([], ["Site B"])


def test_an_unread_rows_best_readings_are_one_click_away(open_page, analyst):
    app = open_page("materials")
    app.file_uploader[0].upload("ours.csv", b"material\npepper\n").run()
    press(app, "Screen this list")
    (row,) = app.session_state.screening.rows
    assert "no plan" in app.warning[0].value
    offered = [button for button in app.button if button.label.startswith("Read it as")]
    assert 1 < len(offered) == len(row.alternatives) <= 3
    offered[1].click().run()
    assert app.session_state.screening.rows[0].reading.name == row.alternatives[1].name
    assert analyst.food("pepper").read_as.status == "corrected"
