"""Units of concentration as laboratories and laws write them, and conversion between them."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

# Powers of ten of a gram and of a litre.
_MASS = {"kg": 3, "g": 0, "mg": -3, "ug": -6, "mcg": -6, "ng": -9, "pg": -12}
_VOLUME = {"l": 0, "dl": -1, "ml": -3}
_COUNTS = {"cfu": "cfu", "kbe": "cfu", "ufc": "cfu", "kve": "cfu", "mpn": "mpn", "npp": "mpn"}
_SHARES = {
    "%": "g/100g",
    "%w/w": "g/100g",
    "%m/m": "g/100g",
    "percent": "g/100g",
    "mg%": "mg/100g",
    "ppm": "mg/kg",
    "ppb": "ug/kg",
}
_BASES = {
    "fat": r"(?:in |of |on )?(?:the )?(?:fat|lipids?|fett)(?: basis| weight)?",
    "dry matter": r"(?:in |of |on )?(?:the )?(?:dry(?: matter| weight| basis)|dm|dw|tm)",
    "": r"wet(?: weight)?|fresh weight|ww|fw|product|as is|as received",
}
_RATIO = re.compile(r"([a-z]+)/(1|10|100|1000)?([a-z]+)")
_INVERSE = re.compile(r"[ .*\u00b7]+([a-z]+) ?\^?-1")
_EXPRESSED_AS = re.compile(r"\b(?:no3|who-? ?teq|teq)\b")
_LOG = re.compile(r"(?:log|lg) ?(?:10)? ?\(?(?P<unit>[^()]+)\)?", re.IGNORECASE)
LOG_CEILING = 12  # no gram of food holds 10 ** 12 organisms, so such a figure is no logarithm


@dataclass(frozen=True, slots=True)
class Unit:
    """What a unit measures. Two units convert if `quantity` and `basis` are the same."""

    quantity: str  # "mass/mass", "mass/volume", "cfu/mass", "cfu/volume", "mpn/mass", ...
    exponent: int  # one of this unit is 10 ** exponent per gram or per litre
    basis: str = ""  # "fat", "dry matter", or "" for the food as it is


@lru_cache(maxsize=1024)
def read_unit(text: str) -> Unit | None:
    """Read a unit such as "µg/kg", "ppb", "mg kg-1", "cfu/g" or "pg/g fat". None if unknown.

    "ppt" is unknown, since it means parts per thousand to some and per trillion to others.
    """
    text = unicodedata.normalize("NFKC", text).lower().replace("\u03bc", "u").replace("\u2212", "-")
    text = " ".join(_EXPRESSED_AS.sub(" ", re.sub(r"[()]", " ", text)).split())
    basis = ""
    for name, pattern in _BASES.items():
        if match := re.search(rf" (?:{pattern})$", text):
            text, basis = text[: match.start()], name
            break
    text = _INVERSE.sub(r"/\1", text).replace(" per ", "/").replace(" ", "")
    if not (ratio := _RATIO.fullmatch(_SHARES.get(text, text))):
        return None
    amount, multiple, per = ratio.groups()
    if (amount not in _MASS and amount not in _COUNTS) or per not in _MASS | _VOLUME:
        return None
    exponent = _MASS.get(amount, 0) - (_MASS | _VOLUME)[per] - (len(multiple or "1") - 1)
    quantity = f"{_COUNTS.get(amount, 'mass')}/{'mass' if per in _MASS else 'volume'}"
    return Unit(quantity, exponent, basis)


@lru_cache(maxsize=1024)
def unit_under_log(text: str) -> str:
    """Return "cfu/g" for "log cfu/g" or "log10 (cfu/g)". Empty unless it is the log of a count."""
    match = _LOG.fullmatch(unicodedata.normalize("NFKC", text).strip())
    unit = read_unit(match["unit"]) if match else None
    return match["unit"] if match and unit and not unit.quantity.startswith("mass") else ""


def without_log(value: float, unit: str) -> tuple[float, str]:
    """Return (1585, "cfu/g") for 3.2 log cfu/g, and any other amount as it is."""
    if (counted := unit_under_log(unit)) and value < LOG_CEILING:
        return float(f"{10**value:.4g}"), counted
    return value, unit


def convert(value: float, unit: str, to: str) -> float | None:
    """Convert `value` from `unit` to the unit `to`, or return None if the two do not convert.

    Mass does not convert to volume, colony counts to MPN, or a fat basis to the whole food. The
    arithmetic is decimal, so 0.6 mg/kg is exactly 600 µg/kg. Log counts convert to four figures.
    """
    if (counted := unit_under_log(to)) and unit.casefold() != to.casefold():
        count = convert(value, unit, counted)
        return math.log10(count) if count and count > 0 else None
    if not counted:
        value, unit = without_log(value, unit)
    source, target = read_unit(unit), read_unit(to)
    if source is None or target is None:
        same = unit.strip() and unit.casefold().split() == to.casefold().split()
        return value if same else None
    if (source.quantity, source.basis) != (target.quantity, target.basis):
        return None
    return rescale(value, source, target)


def rescale(value: float, source: Unit, target: Unit) -> float:
    """Convert `value` by the units' powers of ten, without checking quantity or basis."""
    return float(Decimal(str(float(value))).scaleb(source.exponent - target.exponent))
