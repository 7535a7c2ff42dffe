"""Numbers and lists as they are written in a sentence."""

from collections.abc import Sequence


def percent(share: float) -> str:
    """Format a share from 0 to 1, without rounding it to 0% or 100%."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "2,000 rows". The noun's plural must end in a plain "s"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """Join items as an English list, with semicolons if any of them contains a comma."""
    comma, last = ("; ", "; and ") if any(", " in item for item in items) else (", ", " and ")
    return last.join(filter(None, [comma.join(items[:-1]), *items[-1:]]))


def some_of(names: Sequence[str], most: int) -> str:
    """List the first `most` names, and count the others."""
    return listed([*names[:most], *[f"{len(names) - most:,} more"] * (len(names) > most)])
