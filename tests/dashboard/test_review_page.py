import pytest

from core.analysis import review
from core.vocabulary.places import Place
from core.workspace.access.users import Role, User
from core.workspace.materials.store import MaterialLists

TUNA = Place("food", "tuna")


@pytest.fixture
def pause(monkeypatch):
    """Sets how long a prediction must have been shown, so that no test depends on the clock."""
    return lambda seconds: monkeypatch.setattr("dashboard.reviews.form.PAUSE", seconds)


@pytest.fixture
def as_viewer(monkeypatch):
    viewer = User("vi", frozenset([Role.VIEWER]))
    monkeypatch.setattr("dashboard.session.visitor", lambda: viewer)


def press(app, label):
    next(button for button in app.button if label in button.label).click().run()
    assert not app.exception


def said(analyst):
    return [(each.review.verdict, each.review.reason) for each in review.log(analyst)]


def texts(app):
    return " ".join(each.value for each in (*app.markdown, *app.caption)).replace("\\", "")


def test_a_hasty_second_click_puts_no_verdict_on_the_next(open_page, analyst, pause):
    pause(3600)
    app = open_page("review", **{"in": "shark"})
    first = app.header[0].value
    press(app, "likely way in")
    press(app, "likely way in")
    assert said(analyst) == [("plausible", "there is a likely way in")]
    assert app.header[0].value != first
    pause(0)
    press(app, "Undo")
    assert (app.header[0].value, said(analyst)[0][0]) == (first, "withdrawn")
    press(app, "Skip")
    assert app.header[0].value != first


def test_change_and_withdraw_a_verdict_on_a_chosen_prediction(open_page, analyst, pause):
    pause(0)
    app = open_page("review", substance="mercury", among="hazards", **{"in": "tuna"})
    press(app, "too little evidence")
    app.text_input[0].set_value("seen it")
    press(app, "similar foods")
    press(app, "Withdraw mine")
    assert said(analyst) == [
        ("withdrawn", "Withdrawn with no reason given"),
        ("plausible", "it is found in similar foods; seen it"),
        ("unsure", "there is too little evidence"),
    ]


def test_a_viewer_reads_but_cannot_judge(open_page, as_viewer):
    app = open_page("review", substance="melamine")
    assert all(button.disabled for button in app.button if "lausible" in button.label)
    assert "needs the reviewer role" in texts(app)


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("substance", {"substance": "mercury"}),
        ("substance", {"shelf": "fish & seafood"}),
        ("food", {"food": "tuna"}),
        ("label", {"label": "tuna, water, salt"}),
    ],
)
def test_other_pages_show_verdicts(open_page, analyst, page, query):
    place = Place("shelf", query["shelf"]) if "shelf" in query else TUNA
    for name, verdict in (("ann", "plausible"), ("bo", "implausible")):
        expert = analyst.as_user(User(name, frozenset([Role.REVIEWER])))
        review.judge(expert, review.predict(expert, "mercury", place), verdict, "a predator")
    shown = texts(open_page(page, **query))
    assert "experts disagree" in shown
    assert shown.count("“a predator”") == 2


def test_a_colleagues_verdict_shows_on_materials_and_loses_no_rating(open_page, analyst):
    app = open_page("materials")
    press(app, "sample list")
    pepper = review.predict(analyst, "Salmonella", review.read_place(analyst, "black pepper"))
    review.judge(analyst, pepper, "plausible", "dried outdoors")
    next(box for box in app.selectbox if box.label == "Severity").set_value(1)
    press(app, "Save rating")
    assert "“dried outdoors”" in texts(app)
    assert len(MaterialLists(analyst.database).decisions("Sample spice list")) == 1


def test_a_viewer_screens_a_list_and_nothing_is_saved(open_page, as_viewer, home):
    app = open_page("materials")
    press(app, "sample list")
    assert (app.header[0].value, list(app.error)) == ("Sample spice list", [])
    assert all(button.disabled for button in app.button if button.label.startswith("Save"))
    assert not home.exists()
