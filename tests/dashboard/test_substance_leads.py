"""The Substance page shows the foods that a description names."""


def test_named_foods_are_highlighted_and_the_rest_stays_text(open_page):
    app = open_page("substance")
    app.toggle(key="describing").set_value(True).run()
    text = "A *toxin* that bacteria make in coconut, but not in milk. See [this](x) :red[now]."
    app.text_area(key="description").set_value(text).run()
    (shown,) = [each.value for each in app.markdown if "-background[" in each.value]
    assert " in :blue-background[coconut]" in shown
    assert ":gray-background[~~milk~~]" in shown
    assert not any(markup in shown for markup in ("*toxin*", "[this](x)", ":red[now]"))
