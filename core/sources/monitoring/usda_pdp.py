"""Read the USDA Pesticide Data Program, which lists every result, non-detects included."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from core.sources.monitoring.survey_year import (
    FOUND,
    FOUND_WITH_NO_TOLERANCE,
    OVER_LIMIT,
    SOUGHT,
    SurveySample,
    SurveyYear,
    single_country,
)

_DOMESTIC, _IMPORTED, _ORGANIC = "1", "2", "PO"
_COLUMNS = ["SAMPLE_PK", "PESTCODE", "CONCEN", "ANNOTATE"]


def read_usda_pdp(folder: Path) -> Iterator[SurveyYear]:
    """Yield each programme year in `folder`. Only one year's results are in memory at a time."""
    codes = pd.read_csv(folder / "codes.csv", dtype=str, keep_default_na=False)
    names = {
        column: dict(zip(rows["code"], rows["name"], strict=True))
        for column, rows in codes.groupby("column")
    }
    # A code that begins with M stands for goods from several countries.
    origins = {
        code: single_country(name) for code, name in names["COUNTRY"].items() if code.isdigit()
    }
    all_samples = pd.read_parquet(folder / "samples.parquet").fillna("")
    for year in sorted(all_samples["program_year"].unique().tolist()):
        rows = all_samples[all_samples["program_year"] == year]
        samples = [
            SurveySample(
                names["COMMOD"].get(row["COMMOD"], row["COMMOD"]),
                row["VARIETY"],
                {_DOMESTIC: "United States", _IMPORTED: origins.get(row["COUNTRY"], "")}.get(
                    row["ORIGIN"], ""
                ),
                row["CLAIM"] == _ORGANIC,
            )
            for row in rows.to_dict("records")
        ]
        path = folder / f"results_{year}.parquet"
        table = pq.read_table(path, columns=_COLUMNS, read_dictionary=_COLUMNS).to_pandas()
        outcomes = np.where(table["CONCEN"].notna(), FOUND, SOUGHT).astype(np.uint8)
        outcomes[table["ANNOTATE"].isin(["V", "QV"])] = FOUND_WITH_NO_TOLERANCE
        outcomes[table["ANNOTATE"].isin(["X", "QX"])] = OVER_LIMIT

        keys, analytes = table["SAMPLE_PK"].cat, table["PESTCODE"].cat
        positions = pd.Index(rows["SAMPLE_PK"]).get_indexer(keys.categories)
        if (positions < 0).any():
            raise ValueError(f"{path.name} has results for samples that are not listed")
        results = np.zeros((len(samples), len(analytes.categories)), np.uint8)
        np.maximum.at(results, (positions[keys.codes], analytes.codes.to_numpy()), outcomes)
        named = [names["PESTCODE"].get(code, "") for code in analytes.categories]
        yield SurveyYear("US", year, samples, named, results)
