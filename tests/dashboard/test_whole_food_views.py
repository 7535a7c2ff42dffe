def test_an_example_and_the_filter(open_page):
    app = open_page("substitutes", of="Whole foods")
    assert app.subheader[0].value == "Which food groups replace which"
    app.button(key="Try-ice cream").click().run()
    before = app.dataframe[0].value["Nutrition score"]
    app.checkbox(key="better").check().run()
    assert app.dataframe[0].value["Nutrition score"].min() > before.min()


def test_the_invented_diary(open_page):
    app = open_page("substitutes", of="Your diary")
    assert not app.dataframe
    app.button[0].click().run()
    app.selectbox(key="logged").select("Tea").run()
    assert app.dataframe[0].value["Food"][0] == "Coffee"
