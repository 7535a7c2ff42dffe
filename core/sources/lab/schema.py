"""What the table reader is told about a lab's files."""

from collections.abc import Mapping

from core.sources.lab.facts import is_food
from core.sources.lab.headings import (
    ATTRIBUTE_FIELDS,
    HEADINGS,
    VALUE_FIELDS,
    field_of,
    read_heading,
)
from core.sources.lab.wordings import is_result
from core.sources.tables import Schema

MAX_RESULTS = 100_000
NUMBER_FIELDS = ("result", "level", "limit", "loq", "lod")


class LabSchema(Schema):
    """Recognises a heading with a unit, or in two languages, as in "Ergebnis / Result [mg/kg]"."""

    def matches(self, heading: str) -> Mapping[str, int]:
        # "Present" and "Pass" head some columns, but far more often they are results.
        if is_result(heading) or not (field := field_of(heading)):
            return {}
        return {field: read_heading(heading).rank}


SCHEMA = LabSchema(
    kind="lab",
    headings={field: others for field, others in HEADINGS.items() if field != "unused"},
    required=[
        {each}
        for each in ("food", "substance", "sample", "reference", "code", "lot", "date", "result")
    ],
    numbers=NUMBER_FIELDS,
    dates={"date"},
    repeated={*VALUE_FIELDS, *ATTRIBUTE_FIELDS, "substance", "limit unit", "status", "note"},
    row_labels=ATTRIBUTE_FIELDS,
    is_item=lambda text: is_result(text) or is_food(text),
    max_rows=MAX_RESULTS,
)
