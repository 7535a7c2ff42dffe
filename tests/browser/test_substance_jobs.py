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


def open_map(page):
    page.goto("/map")
    canvas = page.locator("[data-testid=stEChartsChart] canvas").first
    expect(canvas).to_be_visible()
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()
    return canvas.bounding_box()


def test_a_click_on_the_map_lists_the_substance_under_the_pointer(page):
    box = open_map(page)
    page.get_by_role("button", name="Filter").click()
    page.get_by_label("Name contains").fill("r")
    page.keyboard.press("Enter")
    expect(page.get_by_text(re.compile(r"\d of [\d,]+ substances"))).to_be_visible()
    page.keyboard.press("Escape")
    name = page.locator("[data-testid=stEChartsChart] b")
    for step in range(50):  # until a point is met
        page.mouse.move(box["x"] + box["width"] / 2 + 3 * step, box["y"] + box["height"] / 2)
        page.wait_for_timeout(200)
        if name.is_visible():
            break
    page.mouse.down()
    page.mouse.up()
    listed = page.locator("table a")
    expect(listed).to_have_count(1)
    hovered = name.text_content()
    assert "r" in hovered.lower()
    expect(listed).to_have_text([hovered])
    page.get_by_text("Hazard status", exact=True).first.click()
    expect(page).to_have_url(re.compile("colour=Hazard"))
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(listed).to_have_text([hovered])


def test_a_lasso_on_the_map_lists_substances(page):
    box = open_map(page)
    page.mouse.click(box["x"] + 22, box["y"] + 22)  # takes the lasso
    corners = [
        (box["x"] + x * box["width"], box["y"] + y * box["height"])
        for x, y in [(0.3, 0.3), (0.7, 0.3), (0.7, 0.7), (0.3, 0.7)]
    ]
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    expect(page.get_by_text("substances selected")).to_be_visible()
    expect(page.locator("table a").first).to_be_visible()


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
