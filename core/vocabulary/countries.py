"""Countries of origin, each under one current English name."""

import re

from core.vocabulary.tables import entries, read_table, words

_COUNTRY = {
    tuple(words(name)): row["country"]
    for row in read_table("countries.csv")
    for name in (row["country"], *entries(row["other_names"]))
}
_LONGEST_NAME = max(map(len, _COUNTRY))
# A country that goods only pass through, up to the next item of the list.
_TRANSIT = re.compile(
    r"\b(?:via|dispatched from|(?:re)?pack(?:ag)?ed in)\b(?:(?!raw material|originating)[^,;])*",
    re.IGNORECASE,
)


def countries(cell: str) -> list[str]:
    """The distinct origins in a cell such as 'Ghana and from Togo, via the Netherlands'."""
    text = words(_TRANSIT.sub(" ", cell))
    found = []
    start = 0
    while start < len(text):
        for end in range(min(start + _LONGEST_NAME, len(text)), start, -1):
            if country := _COUNTRY.get(tuple(text[start:end])):
                found.append(country)
                break
        start = end
    return list(dict.fromkeys(found))
