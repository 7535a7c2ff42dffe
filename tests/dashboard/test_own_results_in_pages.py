"""The team's own results show, as such, on the pages of the other questions."""

from core.vocabulary.query import Query

DYE = Query(text="A synthetic yellow azo dye that is used for wool and paper, and is toxic.")


def test_the_substance_page_says_where_it_was_found(open_page, analyst):
    analyst.observe("melamine", "honey")
    app = open_page("substance", substance="melamine", details="Table")
    assert "Found in honey" in app.info[0].value
    assert app.dataframe[0].value["Observed present"].sum() == 1


def test_the_food_page_and_its_download_list_a_substance_with_no_name(open_page, analyst):
    from dashboard.food.views import answer_table

    analyst.observe(DYE, "honey")
    analyst.observe("lead", "honey", present=False)
    app = open_page("food", food="honey")
    assert "A synthetic yellow azo dye" in app.info[0].value
    app.session_state["food-details"] = "Your results"
    assert app.run().table[0].value["Predicted"][0] == "not predicted"
    answer = analyst.food("honey")
    table = answer_table(answer, answer.hazards).set_index("hazard")
    assert table["observed absent"].dropna().to_dict() == {"lead": 1, DYE.title: 0}


def test_an_open_screening_takes_in_a_new_result(open_page, analyst):
    app = open_page("materials")
    next(each for each in app.button if "sample list" in each.label).click().run()
    food = app.session_state.screening.plan[0].row.food
    analyst.observe(DYE, f"food: {food.name}")
    found = [line for line in app.run().session_state.screening.plan if line.finding.found]
    assert {line.finding.hazard.name for line in found} == {DYE.title}
    assert not app.exception
