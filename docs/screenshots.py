"""Retake the manual's screenshots from the real dashboard: `python -m docs.screenshots`.

It needs Chromium, and uses an empty workspace with the shipped samples.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.server import ERRORS, serve

IMAGES = Path(__file__).parent / "images"
WIDTH = 1300  # of the browser, in pixels
MARGIN = 12


def settle(page: Page) -> None:
    """Wait until the page's script has finished and its charts are drawn."""
    page.wait_for_timeout(1500)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    page.wait_for_selector("[data-testid=stSkeleton]", state="detached")
    page.wait_for_timeout(1500)


def substance(page: Page) -> tuple[Locator, Locator]:
    page.goto("/?substance=Sudan+I")
    return page.get_by_text("Name, E number or CAS number"), _first(page, "stVegaLiteChart")


def food(page: Page) -> tuple[Locator, Locator]:
    page.goto("/food?food=turmeric&origin=India")
    return _first(page, "stSelectbox"), _first(page, "stVegaLiteChart")


def control_plan(page: Page) -> tuple[Locator, Locator]:
    page.goto("/materials")
    page.get_by_role("button", name="sample list").click()
    return page.get_by_role("button", name="Workbook"), _first(page, "stVegaLiteChart")


def plan(page: Page) -> tuple[Locator, Locator]:
    page.goto("/observations?substance=Sudan+I&mode=Plan")
    for sample, result in enumerate(["Absent", "Present", "Absent"]):
        page.get_by_role("radio", name=result).nth(sample).click()
        settle(page)
    record = page.get_by_role("button", name="Record these results")
    return page.get_by_role("heading", name="Where to sample next"), record


def lab_import(page: Page) -> tuple[Locator, Locator]:
    page.goto("/observations?mode=Import")
    example = page.get_by_text("Preview a made-up example")
    example.click()
    return example, _first(page, "stDataFrame")


def review(page: Page) -> tuple[Locator, Locator]:
    page.goto("/review")
    return page.get_by_role("tab", name="Queue"), page.get_by_role("button", name="Skip")


# Each prepares a page, and returns the elements at the top and the bottom of its picture.
SCENES: dict[str, Callable[[Page], tuple[Locator, Locator]]] = {
    "substance": substance,
    "food": food,
    "plan": plan,
    "review": review,
    "control-plan": control_plan,
    "lab-import": lab_import,
}


def _first(page: Page, test_id: str) -> Locator:
    return page.get_by_test_id(test_id).first


def save(page: Page, top: Locator, bottom: Locator, path: Path) -> None:
    """Save the page's main column, from the element `top` to the element `bottom`."""
    bottom.wait_for()
    page.mouse.move(0, 0)
    settle(page)
    if page.locator(ERRORS).filter(has_not_text="Breaches").count():  # which are red too
        raise SystemExit(f"The page for {path.name} shows an error.")
    column = page.locator("[data-testid=stMainBlockContainer] > div").first.bounding_box()
    first, last = top.bounding_box(), bottom.bounding_box()
    if not (column and first and last):
        raise SystemExit(f"A part of {path.name} is not on the page.")
    page.screenshot(
        path=path,
        clip={
            "x": column["x"] - MARGIN,
            "y": first["y"] - MARGIN,
            "width": column["width"] + 2 * MARGIN,
            "height": last["y"] + last["height"] - first["y"] + 2 * MARGIN,
        },
    )


def main() -> None:
    with serve() as (url, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, scene in SCENES.items():
            page = browser.new_page(base_url=url, viewport={"width": WIDTH, "height": 2000})
            page.set_default_timeout(90_000)
            save(page, *scene(page), IMAGES / f"{name}.png")
            page.close()


if __name__ == "__main__":
    main()
