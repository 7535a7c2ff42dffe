"""Every page in Chromium: the first answer, the map's first draw, clicks, and memory.

A click is timed inside the browser, from the press to the last change of a chart, or of the
page if no chart changes.
"""

import argparse
import shutil
import time
from itertools import cycle, islice

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.server import ERRORS, serve

EXAMPLES = "[class*='try-' i] button"
TABS = "[role=tab]"
CHOICES = "[data-testid=stButtonGroup] button"
# A page's address, what to press first, and the controls to click in turn.
VISITS = {
    "Substance": ("", None, EXAMPLES),
    "Food": ("food", None, EXAMPLES),
    "Label": ("label", None, EXAMPLES),
    "Materials": ("materials", "sample", TABS),
    "Map": ("map", None, f"{EXAMPLES}, {CHOICES}"),
    "Substitutes": ("substitutes", None, EXAMPLES),
    "Whole foods": ("substitutes?of=Whole+foods", None, EXAMPLES),
    "Nutrition": ("nutrition", None, EXAMPLES),
    "Recipe classes": ("recipes", None, EXAMPLES),
    "Duplicate recipes": ("recipes?job=Duplicates", None, EXAMPLES),
    "Observations": ("observations?substance=Sudan+I", None, EXAMPLES),
    "Review": ("review", None, TABS),
    "History": ("history", None, None),
    "Data": ("data", None, TABS),
    "Model quality": ("quality", None, ".st-key-topic button"),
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
const fill = CanvasRenderingContext2D.prototype.fill;
CanvasRenderingContext2D.prototype.fill = function (...how) {
    if (this.canvas.closest?.("[data-testid$=Chart]")) requestAnimationFrame(() =>
        setTimeout(() => { window.changed = window.drawn = performance.now() }));
    fill.apply(this, how);
};
"""
SETTLED = """() => document.querySelector("[data-test-script-state=notRunning]")
    && performance.now() - Math.max(window.changed, window.pressed ?? 0) > 500"""
LONGEST_WAIT_MS = 30_000


def settle(page: Page) -> float:
    """Milliseconds from the last press to the last change that counts."""
    page.wait_for_function(SETTLED, polling=100)
    if errors := page.locator(ERRORS).all_inner_texts():
        raise SystemExit(f"{page.url}: {errors[0]}")
    return page.evaluate(
        "(window.drawn > window.pressed ? drawn : changed) - (window.pressed ?? 0)"
    )


def clicks(page: Page, controls: str, count: int) -> list[float]:
    found = page.locator(controls).filter(visible=True)
    found.first.wait_for()
    times = []
    for at in islice(cycle(range(found.count())), 1, count + 1):  # the first may be chosen already
        found.nth(at).click()
        times.append(settle(page))
    return [each for each in times if each > 0]  # a click on what is chosen changes nothing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=20, help="on each page")
    parser.add_argument("--only", nargs="+", choices=VISITS, default=VISITS)
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(LONGEST_WAIT_MS)
        page.add_init_script(WATCH)
        start = time.perf_counter()
        with serve() as (url, server):
            page.goto(f"{url}/?substance=melamine")
            page.locator(".mark-rect path").first.wait_for(state="attached")
            print("| What | Measured |\n| --- | --- |")
            print(f"| From `serve` to the first chart | {time.perf_counter() - start:.1f} s |")
            time.sleep(5)  # the user reads it
            page.get_by_role("link", name="Map").first.click()
            page.locator("[data-testid=mapChart] .stage canvas").first.wait_for(state="attached")
            print(f"| The map's first draw | {settle(page) / 1000:.1f} s |")
            rows = []
            for name in options.only:
                address, opening, controls = VISITS[name]
                page.goto(f"{url}/{address}")
                page.get_by_role("heading").first.wait_for()
                settle(page)
                if opening:
                    page.get_by_role("button", name=opening).first.click()
                    settle(page)
                if controls:
                    first, *times = clicks(page, controls, options.clicks + 1)
                    figures = (first, *np.percentile(times, [50, 95]))
                    rows.append(f"| {name} | {' | '.join(f'{ms:,.0f} ms' for ms in figures)} |")
            print(f"| Memory with every page visited | {server.memory_info().rss / 1e6:,.0f} MB |")
    print("\n| Page | First click | Median after it | p95 |\n| --- | --- | --- | --- |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
