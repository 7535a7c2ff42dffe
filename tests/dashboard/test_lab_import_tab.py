from core.workspace.observations.store import Search
from dashboard.widgets.upload import UploadedFile

HEADER = "sample id,date,substance,food,result\n"


def upload(app, text):
    app.session_state["lab-file-files"] = [UploadedFile("lab.csv", f"{HEADER}{text}".encode())]
    return app.run()


def labelled(elements, start):
    return next(each for each in elements if each.label.startswith(start))


def test_a_revision_waits_for_the_users_word_and_can_be_undone(open_page, analyst, monkeypatch):
    def levels():
        return [each.details.level for each in analyst.observations.search(Search())]

    monkeypatch.setattr("dashboard.observations.forms.DOUBLE_CLICK_SECONDS", 0)
    app = upload(open_page("observations", mode="Import"), "1,2025-04-17,lead,rice,0.9")
    labelled(app.button, "Import 1 result").click().run()
    upload(app, "1,2025-04-17,lead,rice,0.2")
    assert labelled(app.button, "Import 0 results").disabled
    labelled(app.radio, "They are").set_value("revision").run()
    labelled(app.button, "Import 1 result").click().run()
    assert levels() == [0.2]
    labelled(app.selectbox, "Import to undo").set_value("L2").run()
    labelled(app.button, "Undo this import").click().run()
    assert levels() == [0.9]


def test_an_ambiguous_date_is_a_choice_on_the_page(open_page):
    app = upload(open_page("observations", mode="Import"), "1,03/04/2025,lead,rice,0.9")
    question = labelled([*app.radio, *app.selectbox], "The date")
    assert "--" not in question.label.replace("\\", "")
    question.set_value("month-first").run()
    assert app.dataframe[-1].value["Date"].tolist() == ["2025-03-04"]
