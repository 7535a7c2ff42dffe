"""Every page in Chromium: the first chart, clicks, opening a page, and memory.

Each row of clicks is timed on a newly started server with an empty workspace, and in a new browser
profile, so that no row profits from another. The user reads the home page for 5 s, while the server
loads its other models, as it does for any user. They then open the page by its address, read it for
2 s, and click its controls in turn, each 0.4 s after the last has been drawn. With `--unread` they
read neither page. Every click counts, the first included. An example is answered afresh each time,
but a session keeps its screened list, scored menus and review queue while their tabs are clicked.

A click is timed inside the browser, from the press to the last change of a chart, or of the page if
no chart changes.
"""

import argparse
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
import psutil
from playwright.sync_api import Browser, Error, Page, sync_playwright

from benchmarks.server import ERRORS, PageError, serve

EXAMPLES = "[class*='try-' i] button"
TABS = "[role=tab]"
CHOICES = "[data-testid=stButtonGroup] button"
RESULTS = "[class*='key-Present-'] button, [class*='key-Absent-'] button"


@dataclass(frozen=True, slots=True)
class PageVisit:
    address: str
    controls: str  # a selector of what to click in turn
    prepare: Callable[[Page], None] = lambda _: None  # not timed


def screen_the_sample(page: Page) -> None:
    page.get_by_role("button", name="sample list").click()


def choose_honey(page: Page) -> None:
    page.get_by_role("combobox", name="Food or shelf tested").fill("honey (food)")
    page.get_by_role("option", name="honey (food)", exact=True).click()


VISITS = {
    "Substance": PageVisit("", EXAMPLES),
    "Substance tabs": PageVisit("?substance=aflatoxin+B1", TABS),
    "Food": PageVisit("food", EXAMPLES),
    "Food tabs": PageVisit("food?food=rice", TABS),
    "Label": PageVisit("label", EXAMPLES),
    "Materials": PageVisit("materials", TABS, screen_the_sample),
    "Map": PageVisit("map", f"{EXAMPLES}, {CHOICES}"),
    "Substitutes": PageVisit("substitutes", EXAMPLES),
    "Whole foods": PageVisit("substitutes?of=Whole+foods", EXAMPLES),
    "Nutrition": PageVisit("nutrition", EXAMPLES),
    "Menus": PageVisit("nutrition?score=Menus&sample=town", TABS),
    "Recipe classes": PageVisit("recipes", EXAMPLES),
    "Duplicate recipes": PageVisit("recipes?job=Duplicates", EXAMPLES),
    "Observations": PageVisit("observations?substance=Sudan+I", EXAMPLES),
    "Observations tabs": PageVisit("observations?substance=Sudan+I", TABS),
    "Recording": PageVisit("observations?substance=Sudan+I", RESULTS, choose_honey),
    "Review": PageVisit("review", TABS),
    "Data": PageVisit("data", TABS),
    "Model quality": PageVisit("quality", ".st-key-topic button"),
}
WATCH = """
addEventListener("pointerdown", () => { window.pressed = performance.now() }, true);
new MutationObserver(changes => {
    const within = kind => ({target}) => (target.parentElement ?? document.body)?.closest(kind);
    // A table's canvas holds text for screen readers, which is written later and never seen.
    if (!changes.every(each => each.target.tagName == "CANVAS" || within("canvas")(each)))
        window.changed = performance.now();
    if (changes.some(within("[data-testid$=Chart]"))) window.drawn = performance.now();
}).observe(document, {childList: true, subtree: true, characterData: true});
// Drawing on a canvas changes no element, and is seen once its frame is done.
// The map's names are the last thing that it draws.
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (...how) {
    if (this.canvas.closest?.("[data-testid$=Chart]")) requestAnimationFrame(() =>
        setTimeout(() => { window.changed = window.drawn = performance.now() }));
    fillText.apply(this, how);
};
"""
SETTLED = """() => document.querySelector("[data-test-script-state=notRunning]")
    && !document.querySelector("[data-testid=stSkeleton]")
    && performance.now() - Math.max(window.changed, window.pressed ?? 0) > 400"""
LONGEST_WAIT_MS = 60_000
HOME_SECONDS, PAGE_SECONDS = 5, 2  # of reading


@dataclass(frozen=True, slots=True)
class StartedDashboard:
    page: Page
    url: str
    server: psutil.Process
    first_chart: float  # seconds after `foodrisk serve` was started


def settle(page: Page) -> float:
    """Return the milliseconds from the last press to the last change that counts."""
    page.wait_for_function(SETTLED, polling=100)
    if failures := page.locator(ERRORS).all_inner_texts():
        raise PageError(failures[0])
    return page.evaluate(
        "(window.drawn > window.pressed ? drawn : changed) - (window.pressed ?? 0)"
    )


@contextmanager
def started(browser: Browser, *, read: bool) -> Iterator[StartedDashboard]:
    """Start a server, and open its home page in a new browser profile."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as profile:
        page = profile.new_page()
        page.set_default_timeout(LONGEST_WAIT_MS)
        page.add_init_script(WATCH)
        start = time.perf_counter()
        with serve() as (url, server):
            page.goto(f"{url}/?substance=melamine")
            page.locator(".mark-rect path").first.wait_for(state="attached")
            dashboard = StartedDashboard(page, url, server, time.perf_counter() - start)
            time.sleep(HOME_SECONDS * read)
            yield dashboard


def clicks(dashboard: StartedDashboard, visit: PageVisit, count: int, *, read: bool) -> list[float]:
    """Open a page, and return the milliseconds of each of `count` clicks on it."""
    page = dashboard.page
    page.goto(f"{dashboard.url}/{visit.address}")
    page.get_by_role("heading").first.wait_for()
    settle(page)
    visit.prepare(page)
    found = page.locator(visit.controls).filter(visible=True)
    found.first.wait_for()
    settle(page)
    time.sleep(PAGE_SECONDS * read)
    times: list[float] = []
    for at in islice(cycle(range(found.count())), 1, 3 * count):  # the first may be chosen already
        if len(times) < count and found.nth(at).get_attribute("aria-checked") != "true":
            found.nth(at).click()
            times.append(settle(page))
    if len(times) < count or min(times) <= 0:
        raise PageError("A click changed nothing.")
    return times


def print_openings(dashboard: StartedDashboard) -> None:
    """Print the time of the first visit to each page by its link, and then the server's memory."""
    print("\n| Page | Opening it by its link |\n| --- | --- |")
    for link in dashboard.page.get_by_test_id("stSidebarNavLink").all()[1:]:
        link.click()
        name = link.inner_text().splitlines()[-1]  # after the name of its icon
        print(f"| {name} | {settle(dashboard.page):,.0f} ms |", flush=True)
    for visit in VISITS.values():
        clicks(dashboard, visit, 1, read=False)
    print(f"\nMemory with every page visited: {dashboard.server.memory_info().rss / 1e6:,.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PAGE", help=f"of: {', '.join(VISITS)}")
    parser.add_argument("--clicks", type=int, default=12, help="in each row")
    parser.add_argument("--unread", action="store_true", help="click as soon as a page is drawn")
    options = parser.parse_args()
    if unknown := set(options.names) - set(VISITS):
        parser.error(f"no such page: {', '.join(unknown)}. Choose from {', '.join(VISITS)}.")
    first_charts, failed, read = [], [], not options.unread
    print("| Page | First click | Median | p95 | Slowest |\n| --- | --- | --- | --- | --- |")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in options.names or VISITS:
            with started(browser, read=read) as dashboard:
                first_charts.append(dashboard.first_chart)
                try:
                    times = clicks(dashboard, VISITS[name], options.clicks, read=read)
                except (PageError, Error) as error:
                    failed.append(f"{name}: {error}")
                    continue
            figures = (times[0], *np.percentile(times, [50, 95, 100]))
            print(f"| {name} | {' | '.join(f'{ms:,.0f} ms' for ms in figures)} |", flush=True)
        print(
            f"\nFrom `serve` to the first chart, in {len(first_charts)} starts: "
            f"median {np.median(first_charts):.1f} s, slowest {max(first_charts):.1f} s."
        )
        if failed:
            raise SystemExit("\n".join(failed))
        if not options.names:
            with started(browser, read=read) as dashboard:
                print_openings(dashboard)


if __name__ == "__main__":
    main()
