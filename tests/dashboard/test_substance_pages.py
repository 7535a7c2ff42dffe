import pytest

from core.pipeline.experiments import load_results
from dashboard.widgets.text import literal, substance_link


def text_of(app):
    return " ".join(each.value for each in (*app.markdown, *app.caption, *app.header)).replace(
        "\\", ""
    )


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_an_example_gives_an_answer_with_reasons(open_page):
    app = open_page("substance")
    click(app, "Sudan I")
    assert "most likely in chilli" in text_of(app)
    assert "Sudan IV" in app.table[0].value.to_string()


@pytest.mark.parametrize("tab", ["Why", "Reports", "Table", "Compare", "Trace"])
@pytest.mark.parametrize("name", ["melamine", "xanthan gum", "xylazine"])
def test_every_tab_draws_for_every_sort_of_substance(open_page, tab, name):
    app = open_page("substance", substance=name, details=tab, beside="aspartame")
    (opened,) = (each for each in app.tabs if each.label == tab)
    assert len(opened.children) > 0
    assert not app.error


def test_a_shelf_lists_its_substances(open_page):
    assert "aflatoxins" in text_of(open_page("substance", shelf="herbs & spices"))


def test_nonsense_gets_a_reason_and_no_chart(open_page):
    app = open_page("substance", substance="qwrtzp xkcdvb")
    assert app.info
    assert not app.get("vega_lite_chart")


def test_html_is_refused_in_a_sentence(open_page):
    assert "HTML" in open_page("substance", substance="<img src=x>").error[0].value


def test_the_map_names_the_neighbours(open_page):
    app = open_page("map", substance="chlorpyrifos", layout="t-SNE")
    assert "chlorpyrifos-methyl" in text_of(app)
    assert app.get("echarts_chart")


def test_record_and_undo(open_page, analyst):
    app = open_page("observations", substance="melamine")
    app.selectbox(key="tested").select("honey (food)").run()
    click(app, "Present")
    click(app, "Absent")
    assert app.dataframe[0].value["Result"].tolist() == ["absent", "present"]
    click(app, "Undo last")
    assert [each.present for each in analyst.substance("melamine").observations] == [True]


def test_the_replay_follows_its_slider(open_page):
    app = open_page("observations", mode="Replay")
    app.slider(key="step").set_value(50).run()
    assert "After 50 products" in text_of(app)


def test_every_result_has_its_page(open_page, models):
    app = open_page("quality")
    shown = []
    for topic in app.pills[0].options:
        for title in app.pills[0].set_value(topic).run().pills[1].options:
            assert not app.pills[1].set_value(title).run().exception
            shown.append(app.header[0].value)
    assert shown == [each.title for each in load_results(models.folder).values()]
    assert open_page("quality", model="Taxonomies").header[0].value == "Taxonomies"


def test_markup_stays_text():
    assert literal("**a** [b](c) $x$") == r"\*\*a\*\* \[b\]\(c\) \$x\$"
    assert "http://" not in literal("http://example.org").replace("\\", "")
    assert substance_link("a) b&c") == r"[a\) b\&c](./?substance=a%29+b%26c)"
