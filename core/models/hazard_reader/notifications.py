"""The hazards of a whole notification or imported incident: its hazard field and its subject."""

import re
from collections.abc import Sequence
from itertools import chain

from core.models.hazard_reader.model import HazardMention, HazardReader, is_broader, most_specific
from core.sources.incidents.notifications import is_group
from core.sources.incidents.rasff import Notification
from core.vocabulary.hazards import hazard_name, split_hazards

_MAX_NAME_WORDS = 6
_NAME = re.compile(r"(?=.*[^\W\d_]{2})\(?[^\W_][\w ,.'()+/:\u2013-]{2,79}")
_SENTENCE_WORD = re.compile(
    r"\b(?:and|or|with|by|is|are|was|may|can|due|that|which|for|from|not|no|too|of|to)\b", re.I
)
_LIST = re.compile(r", (?:and )?| and | & | / |; ", re.IGNORECASE)
_AMOUNT = re.compile(r" \(?[<>]?\d[\d.,]{0,12} ?(?:%|pp[mb]\b|(?:[mµμun]?g|cfu)/).*", re.I)


def notification_hazards(record: Notification, reader: HazardReader) -> list[HazardMention]:
    """Return `stated_hazards` for a notification's hazard field and subject."""
    # The separator is added so that a lone hazard is not split at its commas.
    return stated_hazards(split_hazards(f"{record.hazards} ***"), record.subject, reader)


def stated_hazards(texts: Sequence[str], subject: str, reader: HazardReader) -> list[HazardMention]:
    """Return the hazard field's hazards, made more exact by the subject, or else the subject's.

    A name in the hazard field that the vocabulary lacks is kept as written, with no substance.
    """
    listed = most_specific([*chain.from_iterable(field_hazards(text, reader) for text in texts)])
    in_subject = reader.read(subject)
    if not any(each.level in ("named", "problem") for each in listed):
        return most_specific([*listed, *in_subject])
    narrower = [each for each in in_subject if any(is_broader(other, each) for other in listed)]
    return most_specific([*listed, *narrower])


def field_hazards(text: str, reader: HazardReader) -> list[HazardMention]:
    """Read one entry of a hazard field: a name, a list such as 'lead, cadmium', or a sentence."""
    resolve = reader.resolve
    if substance := resolve(text):
        listed = reader.mention(substance)
        # 'Foreign body (wire)' resolves to the general name, but says more.
        return (
            [listed] if listed.level != "general" else most_specific([listed, *reader.read(text)])
        )
    name = hazard_name(_AMOUNT.sub("", text))
    parts = [hazard_name(part) for part in _LIST.split(name)]
    if len(parts) > 1 and "(" not in name and any(map(resolve, parts)):
        return [each for part in parts for each in field_hazards(part, reader)]
    if substance := resolve(name):
        return [reader.mention(substance)]
    # 'Chlorpyrifos dimer' is not chlorpyrifos, but 'allergen sesame' and 'metal wire' are known.
    read = reader.read(text)
    if is_name(name) and all(
        each.kind == "chemical" and each.name in name.lower() for each in read
    ):
        return [HazardMention(name, None, "other")]
    return read


def is_name(text: str) -> bool:
    """Whether `text` could be one substance's name, and is no sentence, group or formula."""
    return (
        bool(_NAME.fullmatch(text))
        and len(text.split()) <= _MAX_NAME_WORDS
        and not _SENTENCE_WORD.search(text)
        and not is_group(text.replace("orized", "orised"))
    )
