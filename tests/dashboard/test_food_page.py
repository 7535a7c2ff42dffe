import pytest

from core.analysis.food.names import reading_named, remember_reading
from dashboard.food.views import TABS


def text(app):
    return " ".join(each.value for each in (*app.markdown, *app.caption))


def test_an_example_fills_in_food_and_origin(open_page):
    app = open_page("food")
    app.button(key="Try-sesame from India").click().run()
    assert app.header[0].value == "sesame from India"
    assert "ethylene oxide" in text(app)


@pytest.mark.parametrize("food", ["turmeric", "tonka bean"])
def test_every_tab_draws(open_page, food):
    app = open_page("food", food=food, origin="India")
    for tab in TABS:
        app.session_state["food-details"] = tab
        assert not app.run().exception
        assert next(each for each in app.tabs if each.label == tab).children


def test_a_kind_narrows_the_answer(open_page):
    app = open_page("food", food="tuna", kind="heavy metal")
    assert {cell.partition(":gray")[2] for cell in app.table[0].value["Hazard"]} == {
        "[heavy metal]"
    }


def test_a_hazard_is_sent_to_the_substance_page(open_page):
    app = open_page("food", food="Sudan I")
    assert "not a food" in app.info[0].value
    assert "./?substance=Sudan+I" in text(app)
    assert not app.header


def test_an_unknown_country_is_one_sentence(open_page):
    assert "did you mean India" in open_page("food", food="rice", origin="Indai").error[0].value


def test_an_unsure_name_is_asked_about_and_the_answer_remembered(open_page, analyst):
    app = open_page("food", food="turmerik")
    assert "not sure what this is" in app.warning[0].value
    assert "every figure is predicted" in text(app)
    assert app.button(key="Remember for the team that it is-turmeric")
    remember_reading("turmerik", reading_named("turmeric", analyst.models), analyst.database)
    assert "as your team corrected it" in text(open_page("food", food="Turmerik"))
