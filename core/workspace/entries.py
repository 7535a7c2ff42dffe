"""An observation, as it is entered and as it is read back."""

import datetime
import hashlib
import json
import math
import re
from dataclasses import dataclass, fields
from typing import Literal, get_args

from core.errors import InputError
from core.vocabulary.places import Place
from core.vocabulary.query import MAX_NAME, Query
from core.vocabulary.substances import Substance

MAX_SAMPLES = 100_000
MAX_NOTE = 2_000
FORM_SEPARATOR = "; "  # between the forms in their stored column
EARLIEST = datetime.date(1950, 1, 1)
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_PLAN_NUMBER = re.compile(r"(FR-[0-9A-Z]{6}-\d{2,})(?:-[A-Z]{5})?")

State = Literal["standing", "corrected", "retracted"]
LabVerdict = Literal["", "pass", "fail"]

# The place of a result for a listed material that is no known food, such as an additive or a
# carton. It moves no prediction, and reaches a control plan by its item code or name.
OTHER_MATERIAL = Place("food", "other material")


@dataclass(frozen=True, slots=True)
class Details:
    """What is known of a result, beyond its substance, its place and whether it was found."""

    date: datetime.date | None = None  # of sampling; by default the day of recording
    samples: int = 1  # that gave this result
    level: float | None = None
    unit: str = ""
    origin: str = ""
    lot: str = ""
    note: str = ""
    reference: str = ""  # the lab's number for the sample
    written: str = ""  # the lab's own words for the substance, the food and the result
    source: str = ""  # the imported file
    supplier: str = ""
    code: str = ""  # the team's item code for the material
    material: str = ""  # the food's name as it was written, such as "Cocoa powder 10/12"
    forms: tuple[str, ...] = ()  # what was made of the food or done to it: ("powder",)
    limit: float | None = None  # as the file or form gave it; 0 means that it must be absent
    limit_unit: str = ""  # if empty, the limit is in `unit`
    verdict: LabVerdict = ""  # as the file or form gave it
    loq: float | None = None  # the lowest level that the test could report, in `unit`
    at_least: bool = False  # the level is only a lower bound, as in ">1000"
    lab_import: int | None = None  # the import that brought it; a correction keeps this


DETAILS = tuple(each.name for each in fields(Details))


@dataclass(frozen=True, slots=True)
class Entry:
    substance: Query | Substance
    place: Place
    present: bool
    details: Details = Details()
    token: str | None = None  # an entry whose token is already stored is not stored again
    sample_key: str | None = None

    def __post_init__(self) -> None:
        _check(self.details, present=self.present)

    @property
    def stored(self) -> Query:
        return self.substance if isinstance(self.substance, Query) else Query(self.substance.name)


@dataclass(frozen=True, slots=True)
class Retraction:
    author: str
    recorded_at: datetime.datetime
    reason: str
    replacement: int | None  # the observation that corrects this one


@dataclass(frozen=True, slots=True)
class Observation:
    id: int
    place: Place
    present: bool
    author: str
    recorded_at: datetime.datetime
    substance: Query  # as it was named or described
    details: Details
    replaces: int | None
    reason: str  # for replacing it
    retraction: Retraction | None

    @property
    def date(self) -> datetime.date:
        return self.details.date or self.recorded_at.date()

    @property
    def state(self) -> State:
        if not self.retraction:
            return "standing"
        return "corrected" if self.retraction.replacement else "retracted"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()


def digest_of(substance: Query) -> str:
    return digest(substance.name, substance.text)


def is_plan_number(reference: str) -> bool:
    """Whether this sample number is from a sampling plan, such as FR-7K2QD9-03.

    Such a number names one sample of one substance, whatever its date, lot or file.
    """
    return bool(_PLAN_NUMBER.fullmatch(reference))


def plan_number(reference: str) -> str:
    """The number that a plan's form shows: FR-7K2QD9-03 for a download's FR-7K2QD9-03-KMWQA.

    Any other sample number is returned as it is.
    """
    return match[1] if (match := _PLAN_NUMBER.fullmatch(reference)) else reference


def checked_text(text: str, what: str, limit: int = MAX_NOTE) -> str:
    if len(text) > limit:
        raise InputError(f"The {what} is longer than the limit of {limit:,} characters.")
    if _NOT_TEXT.search("".join(text.split())):
        raise InputError(f"The {what} holds characters that are not text.")
    return text.strip()


def _check(details: Details, *, present: bool) -> None:
    # A day's grace, since tomorrow has begun somewhere.
    latest = datetime.datetime.now(datetime.UTC).date() + datetime.timedelta(days=1)
    if details.date and not EARLIEST <= details.date <= latest:
        raise InputError(f"The date {details.date} is in the future, or before {EARLIEST.year}.")
    if not 1 <= details.samples <= MAX_SAMPLES:
        raise InputError(f"The number of samples must lie between 1 and {MAX_SAMPLES:,}.")
    if details.level is not None and not present:
        raise InputError("A substance that is absent has no level.")
    if details.level is not None and not 0 < details.level < math.inf:
        raise InputError("A level must be a number above zero.")
    if details.limit is not None and not 0 <= details.limit < math.inf:
        raise InputError("A limit must be a number, zero or above.")
    if details.loq is not None and not 0 < details.loq < math.inf:
        raise InputError("A limit of quantification must be a number above zero.")
    if details.verdict not in get_args(LabVerdict):
        raise InputError("A verdict is “pass” or “fail”.")
    for name in ("unit", "limit_unit", "origin", "lot", "reference", "supplier", "code"):
        checked_text(getattr(details, name), name.replace("_", " "), MAX_NAME)
    checked_text(details.material, "material")
    checked_text(FORM_SEPARATOR.join(details.forms), "list of forms")
    checked_text(details.note, "note")
