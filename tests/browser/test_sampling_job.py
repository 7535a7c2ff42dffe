import csv

from playwright.sync_api import expect


def test_from_a_description_to_ten_results_and_their_outcome(page):
    page.goto("/observations?mode=Plan")
    page.get_by_text("Paste a description").click()
    text = "A violet synthetic dye that dissolves in water and is used to colour silk and inks."
    page.get_by_role("textbox", name="Description").fill(text)
    page.get_by_role("button", name="Use this description").click()
    for sample in range(1, 11):
        choice = page.get_by_role("radiogroup", name=f"Result of sample {sample}", exact=True)
        choice.get_by_text("Present" if sample <= 3 else "Absent").click()
    page.get_by_role("button", name="Record these results").dblclick()
    expect(page.get_by_text("After 10 observations")).to_contain_text("down from")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the outcome").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [sum(int(row[f"observed {x}"]) for row in rows) for x in ("present", "absent")] == [3, 7]
