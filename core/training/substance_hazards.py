"""From the wording of a reported hazard to a name that is fit for the list of substances."""

import re

from core.sources.knowledge import Knowledge
from core.vocabulary.glosses import abbreviates, name_and_gloss
from core.vocabulary.hazards import hazard_name

_NOT_A_NAME = re.compile(r"\bor\b|, |[/:]|^\W|^.{0,2}$")


def clean_hazard(knowledge: Knowledge, text: str) -> list[str]:
    """The hazard's name, then the other names that the wording gives it."""
    name = hazard_name(text)
    if parts := name_and_gloss(name):
        full, gloss = parts
        if abbreviates(gloss, full):
            return [full, gloss.upper()]
    return [name]


def is_name(knowledge: Knowledge, name: str) -> bool:
    return bool(knowledge.headed(name)) or not _NOT_A_NAME.search(name)
