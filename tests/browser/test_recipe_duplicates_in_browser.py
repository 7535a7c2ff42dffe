from playwright.sync_api import expect


def test_two_recipes_are_compared_and_markup_stays_text(page):
    page.goto("/recipes?job=Duplicates")
    page.get_by_role("button", name="a reworded copy").click()
    expect(page.get_by_text("Predicted: duplicates")).to_be_visible()
    expect(page.locator("mark", has_text="1 tsp vanilla extract")).to_be_visible()
    second = page.get_by_role("textbox", name="Second recipe")
    second.fill(second.input_value().replace("Enjoy", "Enjoy &lt; 5 **days**"))
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("td", has_text="Enjoy < 5 **days**")).to_be_visible()
