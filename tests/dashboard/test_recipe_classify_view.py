import pytest

LABELLED = [
    f"{base}; {extra},{label}"
    for base, label in [("sugar", "sweet"), ("leek", "savoury")]
    for extra in ["milk", "butter", "egg", "rice", "oats", "nuts", "lemon", "mint", "figs", "corn"]
]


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


def train(app, rows):
    upload(app, "recipes-to-learn", ["ingredients,label", *rows])
    app.selectbox(key="method").select("TF-IDF with logistic regression")
    next(button for button in app.button if button.label == "Train").click().run()


def test_a_failed_training_leaves_no_model_or_figures(open_page):
    app = open_page("recipes", recipe="sugar, flour, cream, vanilla")
    train(app, LABELLED)
    train(app, LABELLED[:10])
    assert "two or more classes" in said(app)
    assert "held-out" not in said(app)
    assert "Predicted: vegetarian" in said(app)


def test_a_bad_saved_model_does_not_undo_a_later_training(open_page):
    app = open_page("recipes", recipe="sugar, flour, cream, vanilla")
    app.file_uploader(key="saved-model").set_value(("m.safetensors", b"no", "text/plain")).run()
    assert "not a recipe model" in said(app)
    train(app, LABELLED)
    assert "Predicted: sweet" in said(app.run())


def test_files_results_and_choices_survive_a_change_of_view(open_page):
    app = open_page("recipes")
    train(app, LABELLED)
    upload(app, "recipes-to-classify", ["title,ingredients", "Stew,beef; onion"])
    app.radio[0].set_value("Vegetarian or meat").run()
    for view in ("Duplicates", "Classify"):
        app.button_group(key="job").set_value(view).run()
    assert "Predicted for 1 recipe: 1 meat" in said(app)
    assert "held-out recipes" in said(app)


def test_a_trained_model_answers_until_the_visitor_switches_back(open_page):
    app = open_page("recipes", recipe="sugar, flour, cream, vanilla")
    train(app, LABELLED)
    assert "against 50% for always giving the commonest class" in said(app)
    assert "Predicted: sweet" in said(app)
    app.radio[0].set_value("Vegetarian or meat").run()
    assert "Predicted: vegetarian" in said(app)
