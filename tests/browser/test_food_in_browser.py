from playwright.sync_api import expect


def test_from_a_product_to_its_hazards_and_a_download(page):
    page.goto("/food")
    page.get_by_role("button", name="frozen yellowfin tuna loins from Vietnam").click()
    expect(page.get_by_text("most likely to be notified for")).to_contain_text("histamine")
    page.reload()
    expect(page.get_by_role("heading", name="tuna loins from Vietnam")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert "histamine" in download.value.path().read_text(encoding="utf-8-sig")


def test_a_question_is_answered_in_one_click(page):
    page.goto("/food?food=turmerik")
    page.get_by_role("button", name="turmeric", exact=True).last.click()
    expect(page.get_by_text("as your team corrected it")).to_be_visible()
