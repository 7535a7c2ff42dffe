import pytest


def said(app):
    kinds = (app.markdown, app.info, app.warning, app.error)
    return " ".join(each.value for kind in kinds for each in kind).replace("\\", "")


@pytest.mark.parametrize(
    ("example", "expected"),
    [("a reworded copy", "duplicates"), ("one ingredient changed", "different recipes")],
)
def test_examples(open_page, example, expected):
    app = open_page("recipes", job="Duplicates")
    app.button(key=f"Try-{example}").click().run()
    assert f"Predicted: {expected}" in said(app)


def test_nonsense_in_the_address_gets_no_answer(open_page):
    app = open_page("recipes", job="Duplicates", first="asdf qwer", second="zxcv lkjh")
    assert "too few English cooking words" in said(app)


def test_an_upload_replaces_the_sample_and_a_bad_one_is_explained(open_page):
    app = open_page("recipes", job="Duplicates")
    next(each for each in app.toggle if each.label == "Try a sample").set_value(True).run()
    assert "3 groups of duplicates among 10 recipes" in said(app)
    for data, expected in (
        (b"title,ingredients\nA,salt; flour; water\nB,beef; onion; wine", "no duplicates among 2"),
        (b"a,b\n1,2", "answer one question"),
    ):
        app.file_uploader(key="recipes-to-search").set_value(("r.csv", data, "text/csv")).run()
        assert expected in said(app)
