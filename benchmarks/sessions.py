"""Many browser sessions at once on one server: errors, leaks of unsaved input, time and memory.

Each session types descriptions that carry its own made-up word, and clicks examples. The run
fails on any error, or if the server sends a session another's word. The times include the
browsers' drawing, which shares the machine; the server's own processor time is given beside them.
"""

import argparse
import asyncio
import contextlib
import re
import shutil
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import numpy as np
from playwright.async_api import Browser, Page, WebSocket, async_playwright, expect

from benchmarks.server import ERRORS, serve

EXAMPLES = (("Sudan I", "Sudan I"), ("E102", "tartrazine"), ("melamine", "melamine"))
ROUNDS = 2
READING_SECONDS = 2  # between actions
PATIENCE_MS = 180_000
TEXT = "{word} is a red azo dye that dissolves in oils, and is used to colour waxes and polishes."
WORD = re.compile(rb"Zq(\d+)x")


@dataclass(frozen=True, slots=True)
class Findings:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    leaks: set[tuple[int, int]] = field(default_factory=set)  # who saw whose word

    @contextlib.asynccontextmanager
    async def timed(self, what: str, page: Page) -> AsyncIterator[None]:
        """Until the page has finished, which must show no error."""
        start = time.perf_counter()
        yield
        await expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        self.seconds[what].append(time.perf_counter() - start)
        self.errors.extend(await page.locator(ERRORS).all_inner_texts())
        await asyncio.sleep(READING_SECONDS)


async def session(browser: Browser, url: str, number: int, found: Findings) -> None:
    page = await browser.new_page()
    page.set_default_timeout(PATIENCE_MS)
    seen: set[int] = set()

    def read(frame: bytes | str) -> None:
        seen.update(map(int, WORD.findall(frame if isinstance(frame, bytes) else frame.encode())))
        found.leaks.update((number, other) for other in seen - {number})

    def watch(websocket: WebSocket) -> None:
        websocket.on("framereceived", read)

    page.on("websocket", watch)
    page.on("pageerror", lambda error: found.errors.append(error.message))
    async with found.timed("Opening the page", page):
        await page.goto(url)
        await expect(page.get_by_text("Paste a description")).to_be_visible()
    for turn in range(ROUNDS):
        word = f"Zq{number}x{turn}"
        await page.get_by_text("Paste a description").click()
        await page.get_by_role("textbox", name="Description").fill(TEXT.format(word=word))
        async with found.timed("A typed description", page):
            await page.get_by_role("button", name="Use this description").click()
            await expect(page.get_by_role("heading", name=word)).to_be_visible()
        example, heading = EXAMPLES[(number + turn) % len(EXAMPLES)]
        async with found.timed("A click on an example", page):
            await page.get_by_role("button", name=example, exact=True).click()
            await expect(page.get_by_role("heading", name=heading)).to_be_visible()
    if number not in seen:
        found.errors.append("A session did not see its own word, so a leak would go unseen.")


async def measure(count: int) -> Findings:
    expect.set_options(timeout=PATIENCE_MS)
    found = Findings()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page()
        with serve() as (url, server):
            await page.goto(f"{url}/?substance=melamine")
            await page.get_by_text("Predicted: most likely").wait_for(timeout=PATIENCE_MS)
            alone = server.memory_info().rss
            await page.close()
            cpu, peak = sum(server.cpu_times()[:2]), alone
            everyone = asyncio.gather(*(session(browser, url, n, found) for n in range(count)))
            while not everyone.done():
                peak = max(peak, server.memory_info().rss)
                await asyncio.wait([everyone], timeout=0.2)
            await everyone
            cpu = sum(server.cpu_times()[:2]) - cpu

    print(f"| {count} sessions at once | Median | p95 |\n| --- | --- | --- |")
    for what, seconds in found.seconds.items():
        median, p95 = np.percentile(seconds, [50, 95])
        print(f"| {what} ({len(seconds)} times) | {median:.2f} s | {p95:.2f} s |")
    actions = sum(map(len, found.seconds.values()))
    print(f"| The server's processor time, for each of these | {cpu / actions:.2f} s (mean) | |")
    print(f"| The server's memory, alone and at most | {alone / 1e6:.0f}, {peak / 1e6:.0f} MB | |")
    print(f"| Errors; sights of another's input | {len(found.errors)}; {len(found.leaks)} | |")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=20)
    found = asyncio.run(measure(parser.parse_args().sessions))
    leaks = [f"Session {who} saw the input of session {whose}." for who, whose in found.leaks]
    if found.errors or leaks:
        raise SystemExit("\n".join([*found.errors, *leaks]))


if __name__ == "__main__":
    main()
