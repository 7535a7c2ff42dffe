"""Add up the programmes' results by food, form, origin and year."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.models.monitoring.counts import ANY_RESIDUE, DISINFECTANTS, Stratum, SurveyCounts
from core.models.monitoring.joins import residue_name, surveyed_food
from core.sources.monitoring import survey_year as outcome
from core.sources.monitoring.survey_year import SurveyYear
from core.sources.monitoring.uk_prif import read_uk_prif
from core.sources.monitoring.usda_pdp import read_usda_pdp


def read_surveys(data: Path) -> list[SurveyYear]:
    """Read both programmes, given the folder that holds `monitoring/`."""
    folder = data / "monitoring"
    try:
        return [*read_uk_prif(folder), *read_usda_pdp(folder / "usda_pdp")]
    except (OSError, KeyError, ValueError) as error:
        raise InputError(f"The files in {folder} cannot be read: {error}.") from error


def tally(years: Sequence[SurveyYear]) -> SurveyCounts:
    """Count the samples of known foods. Residues that were never found in them are left out."""
    names = {residue_name(analyte) for year in years for analyte in year.analytes}
    residues = ["", *sorted(names - {""})]
    counts: dict[Stratum, Ints] = {}
    surveys: defaultdict[Stratum, set[str]] = defaultdict(set)
    for year in years:
        results = _by_residue(year, residues)
        members = defaultdict(list)
        for at, stratum in enumerate(_strata(year)):
            if stratum and results[at, ANY_RESIDUE]:
                members[stratum].append(at)
                surveys[stratum].add(year.samples[at].survey)
        counts |= {key: _counts(results[rows]) for key, rows in members.items()}

    order = sorted(counts, key=lambda each: (each.food, each.form, each))
    tested, found, over_limit, no_tolerance = np.stack([counts[each] for each in order], axis=1)
    kept = [0, *(np.flatnonzero(found[:, 1:].any(axis=0)) + 1).tolist()]
    return SurveyCounts(
        order,
        [sorted(surveys[each]) for each in order],
        [residues[at] for at in kept],
        *(each[:, kept] for each in (tested, found, over_limit, no_tolerance)),
    )


def _strata(year: SurveyYear) -> Iterator[Stratum | None]:
    for sample in year.samples:
        food = surveyed_food(year.programme, sample.survey, sample.description)
        origin = "" if sample.organic else sample.origin
        yield Stratum(year.programme, year.year, *food, origin, sample.organic) if food else None


def _by_residue(year: SurveyYear, residues: list[str]) -> Ints:
    """Return (samples, residues), so that a sample counts once for a residue of several parts."""
    results = np.zeros((len(residues), len(year.samples)), np.uint8)
    for analyte, own in zip(year.analytes, year.results.T.copy(), strict=True):
        name = residue_name(analyte)
        rows = [residues.index(name), *([] if name in DISINFECTANTS else [ANY_RESIDUE])]
        results[rows] = np.maximum(results[rows], own)
    return results.T.copy()


def _counts(results: Ints) -> Ints:
    levels = outcome.SOUGHT, outcome.FOUND, outcome.FOUND_WITH_NO_TOLERANCE
    masks = [*(results >= level for level in levels), results == outcome.FOUND_WITH_NO_TOLERANCE]
    return np.array([mask.sum(axis=0) for mask in masks], np.uint16)
