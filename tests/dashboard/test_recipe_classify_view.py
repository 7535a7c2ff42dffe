import pytest


def said(app):
    kinds = (app.markdown, app.info, app.warning, app.error)
    return " ".join(each.value for kind in kinds for each in kind).replace("\\", "")


def upload(app, key, rows):
    app.file_uploader(key=key).set_value(("r.csv", "\n".join(rows).encode(), "text/csv")).run()


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("a lentil soup", "Predicted: vegetarian"),
        ("a pie", "Predicted: meat"),
        ("a dessert with a catch", "Not vegetarian: it has “gelatine”"),
        ("vegan sausages", "Predicted: vegetarian"),
    ],
)
def test_examples(open_page, example, expected):
    app = open_page("recipes")
    next(button for button in app.button if button.label == example).click().run()
    assert expected in said(app)


def test_the_address_carries_the_recipe_and_nonsense_gets_no_chart(open_page):
    app = open_page("recipes", recipe="The committee met on Tuesday and put off the budget.")
    assert "does not read as a recipe" in said(app)
    assert not app.get("vega_lite_chart")


def test_a_file_with_a_bad_row(open_page):
    app = open_page("recipes")
    upload(app, "recipes-to-classify", ["title,ingredients", "Stew,beef; onion", "Empty,"])
    assert "Predicted for 1 recipe: 1 meat" in said(app)
    assert "Row 3 has neither" in app.dataframe[0].value["Reason"][0]


def test_a_trained_model_answers_until_the_visitor_switches_back(open_page):
    app = open_page("recipes", recipe="sugar, flour, cream, vanilla")
    extras = ["milk", "butter", "egg", "rice", "oats", "nuts", "lemon", "mint", "figs", "corn"]
    rows = [
        f"{base}; {extra},{label}"
        for base, label in [("sugar", "sweet"), ("leek", "savoury")]
        for extra in extras
    ]
    upload(app, "recipes-to-learn", ["ingredients,label", *rows])
    app.selectbox[0].select("TF-IDF with logistic regression")
    next(button for button in app.button if button.label == "Train").click().run()
    assert "against 50% for always giving the commonest class" in said(app)
    assert "Predicted: sweet" in said(app)
    app.radio[0].set_value("Vegetarian or meat").run()
    assert "Predicted: vegetarian" in said(app)
