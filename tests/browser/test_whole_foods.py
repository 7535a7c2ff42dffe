from playwright.sync_api import expect

from core.analysis.meals.diary import SAMPLE


def test_a_food_from_the_url_then_a_diary(page):
    page.goto("/substitutes?of=Whole+foods&replace=roast+chicken")
    expect(page.get_by_text("try Turkey").first).to_be_visible()
    box = page.get_by_role("combobox", name="Food or dish")
    box.click()
    box.fill("flour")
    box.press("Enter")
    expect(page.get_by_text("“flour” is read as Wheat flour")).to_be_visible()
    page.get_by_text("Your diary", exact=True).click()
    small = {"name": "small.csv", "mimeType": "text/csv", "buffer": b"meal,food\n1,egg\n1,tea"}
    page.locator("input[type=file]").set_input_files(small)
    expect(page.get_by_text("too small to learn from")).to_be_visible()
    page.locator("input[type=file]").set_input_files(SAMPLE)
    expect(page.get_by_text("Fitted to 126 meals")).to_be_visible()
