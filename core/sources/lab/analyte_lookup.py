"""Find the substance in a test's name, such as "Listeria monocytogenes (enumeration)"."""

import re
from dataclasses import dataclass

from core.sources.lab.analytes import analyte_names, standard_name
from core.sources.lab.wordings import means
from core.vocabulary.hazard_families import family_name
from core.vocabulary.substances import Substances

_SEPARATOR = re.compile(r"(?i)[()\[\]:;]| [-\u2013] |, |\b(?:metabolites?|metabolit\w*|marker)\b")
_METABOLITE = re.compile(r"(?i)metabolit|marker")
_DEFINITION = re.compile(
    r"(?i)(?P<name>[^(]+?) ?[(,] ?(?:sum|summe|somme|incl\w*|expressed as)\b(?P<rest>.*)"
)


@dataclass(frozen=True, slots=True)
class AnalyteMatch:
    name: str = ""  # the vocabulary's or the table of analytes'; empty unless it is certain
    suggestions: tuple[str, ...] = ()  # otherwise, the substances that parts of the name stand for


def find_analyte(written: str, substances: Substances) -> AnalyteMatch:
    """The substance that a lab or a specification means by a test's name.

    Words about the method are dropped. A name in several parts, such as "AOZ (furazolidone
    metabolite)", is certain only if every part names the same substance or its family.
    """
    if name := _whole(written, substances):
        return AnalyteMatch(name)
    if (defined := _DEFINITION.fullmatch(written)) and (name := _part(defined["name"], substances)):
        # A sum with another kind of substance, as of dioxins and PCBs, has a limit of its own.
        summed = substances.find_in(re.sub(r"\b[^\W\d]\w?\b", " ", defined["rest"]))
        is_same = all(_family(each.name) == _family(name) for each in summed)
        return AnalyteMatch(name) if is_same else AnalyteMatch(suggestions=(name,))
    parts = [part.strip() for part in _SEPARATOR.split(written) if _without_method(part)]
    names = [_part(part, substances) for part in parts]
    named = tuple(dict.fromkeys(filter(None, names)))
    # "Atrazine metabolite" is not atrazine, but a metabolite named beside its drug is its marker.
    if all(names) and len(names) > bool(_METABOLITE.search(written)):
        members = [each for each in named if each != _family(each)] or named
        if len(members) == 1 and len(set(map(_family, named))) == 1:
            return AnalyteMatch(members[0])
    return AnalyteMatch(suggestions=named)


def _whole(written: str, substances: Substances) -> str:
    known = next(filter(None, map(substances.resolve, analyte_names(written))), None)
    return known.name if known else standard_name(written) or ""


def _part(written: str, substances: Substances) -> str:
    bare = _without_method(written)
    return _whole(written, substances) or (bare and _whole(bare, substances))


def _without_method(written: str) -> str:
    """The text without the words at either end that only say how it was tested."""
    words = re.sub(r"(?i)\b(?:en |nen |din |bs )*iso ?[\d:-]+", " ", written).split()
    while words and means(words[0], "method"):
        del words[0]
    while words and means(words[-1], "method"):
        del words[-1]
    return " ".join(words)


def _family(name: str) -> str:
    return family_name(name) or name
