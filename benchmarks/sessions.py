"""Many users at once on one server: response times, errors, leaks of unsaved input, and memory.

Each user is a light client, so that the server is timed and no browser is. All arrive within one
interval of the server's first answer, and each then acts once an interval, on a seeded mix of the
jobs below. An action is timed from when it was due to the end of the page's run, so a user who is
held up counts the delay too. Typed descriptions and labels are all different, and carry a made-up
word of their session's. The run fails on any error, or if a session is sent another's word.
"""

import argparse
import asyncio
import random
import re
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice

import numpy as np
import psutil

from benchmarks.client import LightClient, connected
from benchmarks.server import PageError, serve

SUBSTANCES = ("Sudan I", "melamine", "tartrazine", "aflatoxin B1", "chlorpyrifos", "ethylene oxide")
INGREDIENTS = ("palm oil", "aspartame", "xanthan gum", "carmine", "sunflower oil", "gelatin")
FOODS = ("turmeric", "pistachio", "olive oil", "frozen prawns", "DRIED FIGS 5KG", "basmati rice")
DISHES = ("Grilled chicken salad", "Chana masala", "Tiramisu", "Beef pho")
DESCRIPTION = (
    "{word} is a red azo dye that dissolves in oils but not in water. It is used to colour waxes "
    "and polishes, is suspected of causing cancer, and is not permitted in food."
)
LABEL = "Wheat flour, sugar, palm oil, cocoa butter, eggs, salt, soy lecithin, {word}"
SUBSTANCE_BOX = "Name, E number or CAS number"
WORD = re.compile(rb"Zq(\d+)x", re.IGNORECASE)
LONGEST_WAIT = 120  # seconds


@dataclass(frozen=True, slots=True)
class UserAction:
    kind: str  # its row in the table
    take: Callable[[], Awaitable[None]]
    shows: str = ""  # text that the page must then hold
    page: str | None = None  # the path that it opens


def jobs(user: LightClient, word: str, chance: random.Random) -> list[list[UserAction]]:
    """Return the jobs that a user may do next, a common one more than once."""

    def opened(page: str, **parameters: str) -> UserAction:
        return UserAction("Opening a page", partial(user.open, page, **parameters), page=page)

    def named(box: str, names: tuple[str, ...], shows: str = "") -> list[UserAction]:
        return [
            UserAction("A typed name", partial(user.enter, box, name), shows or name)
            for name in chance.sample(names, 2)
        ]

    def clicked(take: Callable[[str], Awaitable[None]], label: str, shows: str = "") -> UserAction:
        return UserAction("A tab or a button", partial(take, label), shows)

    def typed(kind: str, box: str, text: str, shows: str) -> UserAction:
        return UserAction(kind, partial(user.enter, box, text.format(word=word)), shows)

    substance = [
        opened(""),
        *named(SUBSTANCE_BOX, SUBSTANCES),
        clicked(user.open_tab, "Reports", "Incidents by year"),
    ]
    description = [
        opened(""),
        UserAction("A typed name", partial(user.enter, SUBSTANCE_BOX, word)),
        clicked(user.switch_on, "Paste a description"),
        typed("A typed description", "Description", DESCRIPTION, "New to foodrisk"),
    ]
    food = [
        opened("food"),
        *named("Food", FOODS, "Predicted"),
        clicked(user.open_tab, "Limits", "law"),
    ]
    result = [
        opened("observations", substance=chance.choice(SUBSTANCES)),
        UserAction("A typed name", partial(user.enter, "Food or shelf tested", "honey (food)")),
        UserAction("Recording a result", partial(user.click, "Absent"), "Recorded as number"),
    ]
    materials = [
        opened("materials"),
        UserAction(
            "Screening the sample list",
            partial(user.click, "a spice importer's sample list"),
            "Sample spice list",
        ),
        clicked(user.open_tab, "Schedule"),
    ]
    rarer = [
        [opened("label"), typed("A typed label", "Ingredient statement", LABEL, word)],
        [opened("map"), *named(SUBSTANCE_BOX, INGREDIENTS, "Most like it")],
        [opened("substitutes"), *named(SUBSTANCE_BOX, INGREDIENTS)],
        [opened("nutrition"), *named("Dish", DISHES)],
        [
            opened("review"),
            UserAction("A typed name", partial(user.enter, SUBSTANCE_BOX, "melamine"), "melamine"),
            clicked(user.click, "Skip", "Predicted"),
        ],
    ]
    return [*[substance, description, food] * 3, result, materials, *rarer]


def actions(user: LightClient, number: int) -> Iterator[UserAction]:
    """Yield one user's actions without end. No job is on the same page as the one before it."""
    chance = random.Random(number)
    for turn in count():
        choices = jobs(user, f"Zq{number}x{turn}", chance)
        yield from chance.choice([job for job in choices if job[0].page != user.page])


def check(user: LightClient, number: int, action: UserAction) -> None:
    """Raise PageError if the page holds another session's word, or lacks the action's answer."""
    senders = set(map(int, WORD.findall(user.received)))
    if others := senders - {number}:
        raise PageError(f"It was sent the input of session {min(others)}.")
    if action.kind == "A typed description" and number not in senders:
        raise PageError("Its own word cannot be seen, so neither could another's.")
    if action.shows.lower() not in user.text.replace("\\", "").lower():
        raise PageError(f"/{user.page} does not show {action.shows!r}: {user.text}")


async def session(
    url: str, number: int, due: list[float], seconds: dict[str, list[float]]
) -> list[str]:
    """Act at each time in `due`, add the response times to `seconds`, and return the faults."""
    faults = []
    async with connected(url) as user:
        for moment, action in zip(due, actions(user, number), strict=False):
            await asyncio.sleep(moment - time.perf_counter())
            try:
                await asyncio.wait_for(action.take(), LONGEST_WAIT)
                seconds[action.kind].append(time.perf_counter() - moment)
                check(user, number, action)
            except PageError as error:
                faults.append(f"Session {number}: {error}")
    return faults


async def measure(url: str, server: psutil.Process, options: argparse.Namespace) -> None:
    async with connected(url) as first:
        await first.open("")
    alone = peak = server.memory_info().rss
    cpu, start, chance = sum(server.cpu_times()[:2]), time.perf_counter(), random.Random(0)
    seconds: dict[str, list[float]] = defaultdict(list)
    sessions = []
    for number in range(options.sessions):
        due = count(start + chance.uniform(0, options.interval), options.interval)
        sessions.append(session(url, number, list(islice(due, options.actions)), seconds))
    everyone = asyncio.gather(*sessions)
    while not everyone.done():
        peak = max(peak, server.memory_info().rss)
        await asyncio.wait([everyone], timeout=0.2)
    faults = [fault for each in await everyone for fault in each]
    cpu = sum(server.cpu_times()[:2]) - cpu

    every = [each for times in seconds.values() for each in times]
    print(f"| {options.sessions} users, an action every {options.interval:g} s each ", end="")
    print("| Actions | Median | p95 | Slowest |\n| --- | --- | --- | --- | --- |")
    for kind, times in [*sorted(seconds.items()), ("All", every)]:
        figures = " | ".join(f"{each:.2f} s" for each in np.percentile(times, [50, 95, 100]))
        print(f"| {kind} | {len(times)} | {figures} |")
    print(
        f"\nThe server spent {cpu / len(every):.3f} s of CPU an action, loading included, and grew "
        f"from {alone / 1e6:,.0f} to {peak / 1e6:,.0f} MB."
    )
    if faults:
        raise PageError("\n".join(faults))
    print("No session met an error or was sent another's input.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=20)
    parser.add_argument("--actions", type=int, default=36, help="of each session")
    parser.add_argument("--interval", type=float, default=5, help="seconds between them")
    options = parser.parse_args()
    try:
        with serve() as (url, server):
            asyncio.run(measure(url, server, options))
    except PageError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
