"""Forms: what was made of a food or done to it, and what packaging is made of.

The table of their words in six languages is model-written. A row with `only_in` holds only for
those RASFF categories, or for packaging: ground cumin is a powder, but ground beef is minced.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from core.vocabulary.tables import entries, read_table, singular, words

PACKAGING = "packaging"  # stands for a category in `forms_named`

_ROWS = read_table("food_forms.csv")
FORMS = tuple(dict.fromkeys(row["form"] for row in _ROWS if row["only_in"] != PACKAGING))
PACKAGING_FORMS = tuple(row["form"] for row in _ROWS if row["only_in"] == PACKAGING)
# The others, such as oil and powder, are made of a single food.
TREATMENTS = FORMS[FORMS.index("fresh") :]


@cache
def form_words() -> dict[str, list[tuple[str, list[str]]]]:
    """For each singular word, the forms that it names and the categories where it does."""
    found = defaultdict(list)
    for row in _ROWS:
        for word in words(row["words"]):
            found[singular(word)].append((row["form"], entries(row["only_in"])))
    return dict(found)


def forms_named(stems: Iterable[str], category: str) -> tuple[str, ...]:
    """The forms that singular words name for a food of a category, or for PACKAGING."""
    return in_order(
        form
        for stem in stems
        for form, categories in form_words().get(stem, ())
        if category in categories or (not categories and category != PACKAGING)
    )


def in_order(forms: Iterable[str]) -> tuple[str, ...]:
    """Each known form once, in the order of the table."""
    given = set(forms)
    return tuple(form for form in (*FORMS, *PACKAGING_FORMS) if form in given)
