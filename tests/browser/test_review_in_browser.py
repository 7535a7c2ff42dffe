from playwright.sync_api import expect

from core.analysis import review
from core.analysis.analyst import Analyst
from core.vocabulary.places import Place


def test_judge_by_click_and_by_key_and_see_it_beside_the_food(page, server, models):
    page.goto("/review?in=shark")
    page.get_by_role("textbox", name="Your own words").press_sequentially("seen in 1 or 5 lots")
    page.get_by_role("button", name="likely way in").dblclick()
    expect(page.get_by_text("is plausible.")).to_be_visible()
    page.wait_for_timeout(2000)  # a key is ignored until the next prediction has been seen
    page.keyboard.press("8")
    expect(page.get_by_text("is unsure.")).to_be_visible()
    entries = review.log(Analyst(models, server.home), place=Place("food", "shark"))
    assert [each.review.reason for each in entries] == [
        "there is too little evidence",
        "there is a likely way in; seen in 1 or 5 lots",
    ]

    page.goto("/food?food=shark")
    expect(page.get_by_text("seen in 1 or 5 lots")).to_be_visible()
    page.get_by_role("button", name="Review a prediction").click()
    page.get_by_test_id("stPopoverBody").get_by_role("link", name="mercury", exact=True).click()
    expect(page.get_by_role("heading", name="mercury in shark")).to_be_visible()
