"""Read the UK's PRiF surveys, which list detections and each survey's panel of residues."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from core.sources.monitoring.survey_year import (
    FOUND,
    OVER_LIMIT,
    SOUGHT,
    SurveySample,
    SurveyYear,
    single_country,
)

_SURVEY = ["file", "survey"]
_DEFAULT_LIMIT = 0.01  # mg/kg, where the law sets no limit of its own
_NATION_AND_QUARTER = r"_(?:GB|NI)(?:_Q\d)?$"


def read_uk_prif(folder: Path) -> Iterator[SurveyYear]:
    """Yield each year in `folder`.

    A survey's panel is the residues that it sought without finding, and those that it found.
    A survey with no list of the former is left out, because it has no denominators.
    """
    all_samples = pd.read_parquet(folder / "uk_prif_samples.parquet").fillna("")
    all_detections = pd.read_parquet(folder / "uk_prif_residues.parquet")
    not_found = pd.read_parquet(folder / "uk_prif_sought_not_found.parquet")
    all_samples = all_samples.merge(not_found[_SURVEY].drop_duplicates())
    all_samples["name"] = (
        all_samples["survey"].str.replace(_NATION_AND_QUARTER, "", regex=True).str.replace("_", " ")
    )
    origins = {text: single_country(text) for text in all_samples["origin"].unique()}
    panels = pd.concat([not_found, all_detections])[[*_SURVEY, "residue"]].drop_duplicates()
    analytes = pd.Index(sorted(panels["residue"].unique()))
    panels["column"] = analytes.get_indexer(pd.Index(panels["residue"]))

    years = all_samples["date"].str[-4:].astype(int)
    for year in sorted(years.unique().tolist()):
        rows = all_samples[years == year].reset_index(drop=True)
        positions = rows[[*_SURVEY, "sample_id"]].reset_index(names="row")
        results = np.zeros((len(rows), len(analytes)), np.uint8)
        sought = positions[[*_SURVEY, "row"]].merge(panels[[*_SURVEY, "column"]])
        results[sought["row"], sought["column"]] = SOUGHT
        found = positions.merge(all_detections).merge(panels)
        results[found["row"], found["column"]] = np.where(_over_limit(found), OVER_LIMIT, FOUND)
        samples = [
            SurveySample(
                row["name"],
                f"{row['subheading']}: {row['description']}",
                origins[row["origin"]],
                row["mark"] == "Organic",
            )
            for row in rows.to_dict("records")
        ]
        yield SurveyYear("UK", year, samples, list(analytes), results)


def _over_limit(detections: pd.DataFrame) -> "pd.Series[bool]":
    """Compare each level with the limit printed beside it, with no allowance for uncertainty.

    Chlorate comes from disinfected water, and had only the default limit until 2020. PRiF's own
    totals leave out results over that limit, and so does this.
    """
    limits = pd.to_numeric(detections["mrl"].str.extract(r"^([\d.]+)")[0])
    not_judged = (detections["residue"] == "chlorate") & (limits == _DEFAULT_LIMIT)
    over: pd.Series[bool] = (detections["mg_per_kg"] > limits) & ~not_judged
    return over
