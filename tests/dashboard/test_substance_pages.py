import pytest

from core.wording import percent
from dashboard.address import link_parameters
from dashboard.substance.comparison import comparison_table
from dashboard.widgets.inputs import NEW_DYE
from dashboard.widgets.text import literal, substance_link


def text_of(app):
    return " ".join(each.value for each in (*app.markdown, *app.caption, *app.header)).replace(
        "\\", ""
    )


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_the_page_opens_on_a_marked_example_that_a_question_replaces(open_page):
    app = open_page("substance")
    assert "This is an example" in app.info[0].value
    assert app.header[0].value == "Sudan I"
    assert app.get("vega_lite_chart")
    assert not app.query_params
    click(app, "melamine")
    assert app.header[0].value == "melamine"
    assert not [each for each in app.info if "example" in each.value]


@pytest.mark.parametrize(
    ("name", "key", "view"),
    [("tartrazine", "show", "foods"), ("Sudan I", "hazard-show", "shelves")],
)
def test_a_comparison_and_its_view_are_restored_from_the_address(open_page, name, key, view):
    address = {"substance": name, "details": "Compare", "beside": "aspartame"}
    app = open_page("substance", **address, **{key: view.capitalize()})
    assert app.segmented_control(key=key).value == view
    assert len(app.get("vega_lite_chart")) == 2


def test_a_comparison_downloads_every_substance_once(analyst):
    table = comparison_table(analyst.substances(["melamine", "E102", "tartrazine", "qwrtzp xkcdv"]))
    assert table["substance"].unique().tolist() == ["melamine", "tartrazine"]
    assert table["substance"].value_counts().nunique() == 1


def test_a_misspelt_name_in_a_comparison_can_be_corrected(open_page):
    app = open_page("substance", substance="melamine", details="Compare", beside="tartrazin")
    assert "“tartrazin” is not a known name. Did you mean" in text_of(app)
    click(app, "tartrazine")
    assert app.multiselect(key="beside").value == ["tartrazine"]


def test_a_description_is_in_the_address_if_it_fits(open_page):
    app = open_page("substance")
    click(app, "a dye never seen before")
    copied = open_page("substance", **app.query_params)
    assert copied.text_area(key="description").value == NEW_DYE.text
    assert copied.header[0].value == app.header[0].value
    copied.text_area(key="description").set_value(NEW_DYE.text * 30).run()
    assert "text" not in copied.query_params
    assert "too long for the address" in text_of(copied)


def test_a_new_name_clears_the_old_description_which_can_be_brought_back(open_page):
    app = open_page("substance", substance="Sudan I", text=NEW_DYE.text)
    assert app.run().text_area(key="description").value == NEW_DYE.text
    app.selectbox(key="substance").set_value("melamine").run()
    assert app.text_area(key="description").value == ""
    assert "text" not in app.query_params
    click(app, "Bring back the last description")
    assert app.text_area(key="description").value == NEW_DYE.text


def test_the_table_rounds_as_the_chart_does(open_page, analyst):
    table = open_page("substance", substance="Sudan I", details="Table").dataframe[0]
    charted = [percent(row.probability) for row in analyst.substance("Sudan I").foods[:10]]
    assert (100 * table.value["Predicted"][:10]).tolist() == pytest.approx(
        [float(label.removesuffix("%")) for label in charted]
    )
    assert "step" not in table.proto.columns  # which would cut 8.87 down to 8.8


@pytest.mark.parametrize(
    ("asked", "left", "own"),
    [
        ("substance=a&details=Table", "substance=a&details=Table", {}),
        (
            "substance=a&substance=a&mode=Plan",
            "substance=a",
            {"substance": ["a"], "mode": ["Plan"]},
        ),
        ("add=a&add=b&add=c", "add=a&add=b", {"add": ["c"]}),
        ("substance=b", "text=c", {"substance": ["b"]}),
    ],
)
def test_a_links_parameters_are_told_from_those_of_the_page_it_leaves(asked, left, own):
    assert link_parameters(asked, left) == own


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


def test_record_and_undo(open_page, analyst):
    app = open_page("observations", substance="melamine")
    app.selectbox(key="tested").select("honey (food)").run()
    click(app, "Present")
    click(app, "Absent")
    assert app.dataframe[0].value["Outcome"].str.split(",").str[0].tolist() == ["absent", "found"]
    click(app, next(each.label for each in app.button if each.label.startswith("Retract number")))
    assert [each.present for each in analyst.substance("melamine").observations] == [True]


def test_the_replay_follows_its_slider(open_page):
    app = open_page("observations", mode="Replay")
    app.slider(key="step").set_value(50).run()
    assert "After 50 products" in text_of(app)


def test_markup_stays_text():
    assert literal("**a** [b](c) $x$") == r"\*\*a\*\* \[b\]\(c\) \$x\$"
    assert "http://" not in literal("http://example.org").replace("\\", "")
    assert substance_link("a) b&c") == r"[a\) b\&c](./?substance=a%29+b%26c)"


def test_a_link_keeps_its_substance_if_clicked_before_the_page_is_drawn():
    own = link_parameters("substance=a&mode=Plan", "substance=a", "observations")
    assert own == {"substance": ["a"], "mode": ["Plan"]}
