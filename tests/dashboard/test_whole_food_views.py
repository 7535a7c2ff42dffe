def scores(app):
    shown = app.table[0].value["Nutrition score"]
    return [float(each.replace("\\", "")) for each in shown if each != "no data"]


def test_an_example_and_the_filter(open_page):
    app = open_page("substitutes", of="Whole foods")
    assert app.subheader[0].value == "Which food groups replace which"
    app.button(key="Try-ice cream").click().run()
    before = scores(app)
    app.checkbox(key="better").check().run()
    assert min(scores(app)) > min(before)


def test_an_open_name_is_a_question(open_page):
    app = open_page("substitutes", of="Whole foods", replace="curry")
    assert "choose one" in app.info[0].value
    assert "Chicken curry" in [button.label for button in app.button]
    assert not app.table


def test_the_invented_diary(open_page):
    app = open_page("substitutes", of="Your diary")
    assert not app.table
    app.button[0].click().run()
    app.selectbox(key="logged").select("Tea").run()
    assert app.table[0].value["Food"][0] == "Coffee"
    assert app.subheader[0].value == "Sample: an invented diary"
