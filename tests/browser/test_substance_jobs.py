"""The four main jobs, as an analyst does them."""

import csv
import re

from playwright.sync_api import expect


def pick(page, label, text):
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(text)
    box.press("Enter")


def test_from_a_typed_code_to_a_download(page):
    page.goto("/")
    pick(page, "Name, E number", "E102")
    expect(page.get_by_role("heading", name="tartrazine")).to_be_visible()
    expect(page.get_by_text("most likely on the shelves candy")).to_be_visible()
    assert "substance=E102" in page.url
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert {row["list"] for row in csv.DictReader(file)} == {"foods", "categories", "shelves"}


def test_enter_never_picks_a_longer_name(page):
    page.goto("/")
    pick(page, "Name, E number", "sodium nitr")
    expect(page.get_by_text("Did you mean")).to_be_visible()


def test_pasted_text_is_answered_or_refused(page):
    page.goto("/")
    page.get_by_text("Paste a description").click()
    for text, expected in [
        (
            "A red azo dye that dissolves in oils and is used to colour waxes.",
            "The words that mattered",
        ),
        ("Eastmoor Rovers is a football club that won the league cup twice.", "No answer"),
    ]:
        page.get_by_role("textbox", name="Description").fill(text)
        page.get_by_role("button", name="Use this description").click()
        expect(page.get_by_text(expected)).to_be_visible()


def test_a_description_follows_to_the_observations_page(page):
    page.goto("/")
    page.get_by_role("button", name="a dye never seen before").click()
    page.get_by_role("link", name="Record a result").click()
    expect(page.get_by_text("Food or shelf tested")).to_be_visible()
    expect(page.get_by_role("textbox", name="Description")).not_to_be_empty()


def idle(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()


def test_back_and_forward_restore_the_page_that_a_link_left(page):
    page.goto("/?substance=melamine&details=Table")
    page.get_by_role("link", name="Plan sampling").click()
    expect(page.get_by_role("heading", name="Where to sample next")).to_be_visible()
    expect(page).to_have_url(re.compile("observations.*substance=melamine"))
    idle(page)
    page.go_back()
    expect(page.get_by_role("tab", name="Table")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_role("heading", name="melamine")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/\?.*substance=melamine"))
    idle(page)
    page.go_forward()
    expect(page).to_have_url(re.compile("observations.*substance=melamine"))


def test_the_map_lists_what_is_picked_and_keeps_its_zoom(page):
    page.goto("/map?contains=r")
    canvas = page.get_by_role("img", name=re.compile("Map of all substances.*Regions: .+"))
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()
    box = canvas.bounding_box()

    def move(x, y):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])

    name, listed = page.locator("[role=tooltip] b"), page.locator("table a")
    for step in range(200):  # until a point is met
        move(0.3 + step / 400, 0.5)
        if name.is_visible():
            break
    page.mouse.down()
    page.mouse.up()
    assert "r" in name.text_content().lower()
    expect(listed).to_have_text([name.text_content()])

    page.get_by_role("button", name="Zoom in").click()
    page.get_by_text("Hazard status", exact=True).first.click()
    expect(page.get_by_role("list", name="Legend")).to_contain_text("reported only")
    expect(canvas).to_have_accessible_name(re.compile(r"zoom 2\.0"))

    page.get_by_role("button", name="Lasso").click()
    move(0.2, 0.2)
    page.mouse.down()
    for corner in [(0.8, 0.2), (0.8, 0.8), (0.2, 0.8)]:
        move(*corner)
    page.mouse.up()
    expect(page.get_by_text("substances selected")).to_be_visible()


def test_substitutes_rank_given_candidates(page):
    page.goto("/substitutes?substance=aspartame&among=salt&among=sucralose")
    expect(page.locator("table a")).to_have_text(["sucralose", "salt"])


def test_an_observation_survives_a_restart(page, server):
    page.goto("/observations?substance=rhodamine+B")
    pick(page, "Food or shelf tested", "honey (food)")
    page.get_by_role("button", name="Present").dblclick()
    expect(page.get_by_text("Refined by 1 observation.")).to_be_visible()
    server.stop()
    server.start()
    page.goto("/?substance=Basic+Violet+10")
    expect(page.get_by_text("Refined by 1 observation.")).to_be_visible()
