ODD = "cream, skim milk, sugar, egg yolks, anchovies, vanilla extract, guar gum"


def words(app):
    return " ".join(each.value for each in app.markdown)


def test_every_example_is_answered(open_page):
    app = open_page("label")
    assert [chart.proto.alt for chart in app.get("vega_lite_chart")] == ["Placeholder"]
    for title in [button.label for button in app.button[1:]]:
        next(button for button in app.button if button.label == title).click().run()
        assert not app.exception
        (chart,) = app.get("vega_lite_chart")
        assert chart.proto.alt in words(app).replace("\\", "")


def test_removing_the_odd_ingredient_clears_its_flag(open_page):
    app = open_page("label", label=ODD)
    assert "anchov" in app.warning[0].value
    app.multiselect(key="remove").select("anchovies").run()
    assert not app.warning
    assert app.table[0].value.loc["Unexpected"].tolist() == ["anchovies", "nothing"]


def test_a_new_statement_forgets_the_changes(open_page):
    app = open_page("label", label=ODD, remove="sugar", add="honey")
    app.text_area(key="label").set_value("tomatoes, salt").run()
    assert [each.value for each in app.multiselect] == [[], []]


def test_too_little_recognised_shows_the_reading_and_no_chart(open_page):
    app = open_page("label", label="salt, zorblax, quuxite")
    assert "Only 1 of 3" in app.info[0].value
    assert words(app).count("not recognised") == 2
    assert not app.get("vega_lite_chart")


def test_removing_everything_abstains(open_page):
    app = open_page("label", label="salt", remove="salt")
    assert app.info
    assert not app.get("vega_lite_chart")


def test_an_unknown_addition_keeps_the_answer(open_page):
    app = open_page("label", label=ODD, add="zorblax")
    assert "No substance is called" in app.error[0].value
    assert app.get("vega_lite_chart")


def test_ingredients_list_their_hazards(open_page):
    app = open_page("label", label="wheat flour, sesame seeds, salt")
    (sesame,) = (row for row in app.table[-1].value.to_numpy() if "sesame" in row[0])
    assert "Salmonella" in sesame[2]
