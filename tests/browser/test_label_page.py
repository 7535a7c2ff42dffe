from playwright.sync_api import expect


def test_find_and_remove_what_does_not_belong(page):
    page.goto("/label")
    statement = "cream, skim milk, sugar, egg yolks, anchovies, vanilla extract, guar gum"
    page.get_by_role("textbox", name="Ingredient statement").fill(statement)
    page.get_by_role("button", name="Read this label").click()
    expect(page.get_by_text("Unexpected: anchovies")).to_be_visible()

    page.get_by_role("combobox", name="Remove", exact=True).click()
    page.get_by_role("option", name="anchovies").click()
    expect(page.get_by_text("no ingredient is odd enough to flag")).to_be_visible()
    page.reload()
    expect(page.get_by_text("With your changes")).to_be_visible()


def test_substitutes_within_a_label(page):
    page.goto("/substitutes")
    page.get_by_role("button", name="palm oil").click()
    label = page.get_by_role("textbox", name="Within this label")
    label.fill("potatoes, palm oil, salt")
    label.press("Control+Enter")
    expect(page.get_by_text("the closest to palm oil in this label").first).to_be_visible()
