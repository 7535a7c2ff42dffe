from playwright.sync_api import expect


def test_a_recipe_is_classified_and_the_address_keeps_it(page):
    page.goto("/recipes")
    page.get_by_role("textbox", name="Recipe").fill(
        "Brown 500 g beef with an onion, add carrots and red wine, and simmer for two hours."
    )
    page.get_by_role("button", name="Classify", exact=True).last.click()
    expect(page.get_by_text("Predicted: meat")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Towards meat")).to_be_visible()
