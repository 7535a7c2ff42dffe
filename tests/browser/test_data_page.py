from playwright.sync_api import expect


def test_a_table_is_imported_and_undone(page):
    table = b"date,hazard,product\n2025-02-01,patulin,cumin\nsoon,lead,tea\n"
    page.goto("/data?tab=Import")
    page.locator("input[type=file]").set_input_files(
        {"name": "site.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(page.get_by_text("1 rejected row")).to_be_visible()
    page.get_by_role("button", name="Import this file").dblclick()
    expect(page.get_by_text("Imports add 1 incident in food")).to_be_visible()
    page.get_by_role("tab", name="History").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_label("Why is it undone?").fill("the wrong site")
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("No imported incident adds to them yet")).to_be_visible()
