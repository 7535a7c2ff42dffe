from playwright.sync_api import expect

from core.sources.menus import SAMPLE


def test_a_dish_and_then_menus_on_a_map(page):
    page.goto("/nutrition")
    page.get_by_role("button", name="Chana masala").click()
    expect(page.get_by_text("“Chana masala” is predicted to score")).to_be_visible()

    page.get_by_text("Menus", exact=True).click()
    page.locator("input[type=file]").first.set_input_files(SAMPLE)
    expect(page.get_by_text("Sugar Wharf lowest")).to_be_visible()
    page.get_by_role("tab", name="Areas").click()
    expect(page.get_by_test_id("stVegaLiteChart").get_by_text("Old Town").last).to_be_visible()
