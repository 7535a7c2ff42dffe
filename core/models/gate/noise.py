"""Generated gibberish and typos."""

import string
from collections.abc import Sequence
from random import Random

KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "1234567890", "azertyuiop", "qazwsxedcrfv")
LOREM = (
    "lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut "
    "labore et dolore magna aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris "
    "nisi aliquip ex ea commodo consequat duis aute irure in reprehenderit voluptate velit esse"
)


def gibberish(random: Random, english: Sequence[str]) -> str:
    """Return a random text: unrelated English words, filler Latin, or a few nonsense words."""
    sort = random.random()
    if sort < 0.08:
        return " ".join(random.choices(english, k=random.randint(5, 20)))
    if sort < 0.12:
        start = random.choice([0, random.randrange(30)])
        return " ".join(LOREM.split()[start : start + random.randint(2, 20)])
    nonsense = random.choice([_key_run, _key_mash, _letters, _code, _repeats])
    text = " ".join(nonsense(random) for _ in range(random.choice([1, 1, 1, 1, 2, 2, 3, 5])))
    return text.upper() if random.random() < 0.1 else text


def misspell(random: Random, name: str) -> str:
    """Drop, double, swap or replace one letter after the first."""
    at = random.randrange(1, max(len(name) - 1, 2))
    pair = name[at : at + 2]
    typos = [pair[1:], pair[:1] + pair, pair[::-1], random.choice("aeiouy") + pair[1:]]
    return name[:at] + random.choice(typos) + name[at + 2 :]


def _key_run(random: Random) -> str:
    row = random.choice([*KEY_ROWS, string.ascii_lowercase])[:: random.choice([1, 1, -1])]
    start = random.randrange(len(row) - 3)
    return row[start : start + random.randint(4, 10)] * random.choice([1, 1, 1, 2])


def _key_mash(random: Random) -> str:
    return "".join(random.choices(random.choice(KEY_ROWS), k=random.randint(5, 14)))


def _letters(random: Random) -> str:
    return "".join(random.choices(string.ascii_lowercase, k=random.randint(5, 14)))


def _code(random: Random) -> str:
    alphabet = random.choice([string.hexdigits, string.printable[:62], string.printable[:94]])
    return "".join(random.choices(alphabet, k=random.randint(6, 14)))


def _repeats(random: Random) -> str:
    piece = "".join(random.choices(string.ascii_lowercase, k=random.randint(1, 3)))
    return piece * random.randint(4, 8)
