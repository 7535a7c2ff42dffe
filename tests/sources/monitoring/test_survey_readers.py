"""The readers, on invented surveys in the programmes' layouts."""

import pandas as pd
import pytest

from core.errors import InputError
from core.models.monitoring.counts import ANY_RESIDUE, Stratum, SurveyCounts
from core.models.monitoring.tally import read_surveys, tally

CODES = [
    ("COMMOD", "AP", "Apples"),
    ("COMMOD", "WB", "Water, Bottled"),
    ("COUNTRY", "275", "Chile"),
    ("COUNTRY", "M99", "Chile / Unknown"),
    ("PESTCODE", "1", "Permethrin cis"),
    ("PESTCODE", "2", "Permethrin trans"),
    ("PESTCODE", "3", "Chlorpyrifos"),
    ("PESTCODE", "4", "Chlorpyrifos methyl"),
]
US_SAMPLES = [
    (2020, "1", "AP", "2", "275", "NC"),
    (2020, "2", "AP", "2", "275", "NC"),
    (2020, "3", "AP", "2", "M99", "NC"),
    (2020, "4", "AP", "1", None, "PO"),
    (2020, "5", "WB", "1", None, "NC"),
    (2021, "1", "AP", "1", None, "NC"),
]
US_RESULTS = {
    2020: [
        ("1", "1", "0.2", "X"),
        ("1", "2", "0.1", None),
        ("1", "3", None, None),
        ("2", "1", None, None),
        ("2", "4", "0.002", "QV"),
        ("3", "9", "0.3", None),
        ("4", "3", "0.01", "Q"),
        ("5", "3", "7", None),
    ],
    2021: [("1", "3", None, None)],
}
UK_SAMPLES = [
    ("Okra_GB_Q2", "a"),
    ("Okra_GB_Q2", "b"),
    ("Okra_NI", "c"),
    ("Okra_NI", "d"),
    ("Pears", "e"),
]
UK_DETECTIONS = [
    ("Okra_GB_Q2", "a", "flonicamid (sum)", 0.04, "0.03*"),
    ("Okra_GB_Q2", "b", "flonicamid (sum)", 0.03, "0.03*"),
    ("Okra_NI", "c", "chlorate", 0.5, "0.01"),
    ("Okra_NI", "d", "BAC (sum)", 0.5, "0.1"),
    ("Pears", "e", "boscalid", 0.1, "No MRL"),
]


def write(path, rows, columns, **constants):
    pd.DataFrame(rows, columns=columns.split()).assign(**constants).to_parquet(path)


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    uk, us = data / "monitoring", data / "monitoring" / "usda_pdp"
    us.mkdir(parents=True)
    pd.DataFrame(CODES, columns=["column", "code", "name"]).to_csv(us / "codes.csv")
    columns = "program_year SAMPLE_PK COMMOD ORIGIN COUNTRY CLAIM"
    write(us / "samples.parquet", US_SAMPLES, columns, VARIETY="")
    for year, rows in US_RESULTS.items():
        table = pd.DataFrame(rows, columns=["SAMPLE_PK", "PESTCODE", "CONCEN", "ANNOTATE"])
        table.astype("str").to_parquet(us / f"results_{year}.parquet")
    label = {"subheading": "Fresh", "description": "", "mark": "", "origin": "India"}
    path = uk / "uk_prif_samples.parquet"
    write(path, UK_SAMPLES, "survey sample_id", file="f", date="01/02/2022", **label)
    columns = "survey sample_id residue mg_per_kg mrl"
    write(uk / "uk_prif_residues.parquet", UK_DETECTIONS, columns, file="f")
    panels = [("Okra_GB_Q2", "chlorpyrifos"), ("Okra_NI", "chlorpyrifos")]
    write(uk / "uk_prif_sought_not_found.parquet", panels, "survey residue", file="f")
    return tally(read_surveys(data))


def cell(counts, stratum, residue):
    at = counts.strata.index(stratum), counts.residues.index(residue)
    arrays = counts.tested, counts.found, counts.over_limit, counts.no_tolerance
    return tuple(int(each[at]) for each in arrays)


CHILE = Stratum("US", 2020, "apple", "", "Chile")
OKRA = Stratum("UK", 2022, "okra", "", "India")


@pytest.mark.parametrize(
    ("stratum", "residue", "expected"),
    [
        pytest.param(CHILE, "permethrin", (2, 1, 1, 0), id="two isomers are one find"),
        pytest.param(CHILE, "chlorpyrifos", (1, 0, 0, 0), id="only tested samples count"),
        pytest.param(CHILE, "chlorpyrifos-methyl", (1, 1, 1, 1), id="no tolerance"),
        pytest.param(CHILE, "", (2, 2, 2, 1), id="any residue"),
        pytest.param(CHILE._replace(origin=""), "", (1, 1, 0, 0), id="unnamed, several origins"),
        pytest.param(
            CHILE._replace(origin="", organic=True), "chlorpyrifos", (1, 1, 0, 0), id="organic"
        ),
        pytest.param(
            Stratum("US", 2021, "apple", "", "United States"), "", (1, 0, 0, 0), id="keys restart"
        ),
        pytest.param(OKRA, "flonicamid", (2, 2, 1, 0), id="at the limit is not over it"),
        pytest.param(OKRA, "chlorpyrifos", (4, 0, 0, 0), id="sought and not found"),
        pytest.param(OKRA, "chlorate", (2, 1, 0, 0), id="chlorate's default limit"),
        pytest.param(OKRA, "benzalkonium chloride", (2, 1, 1, 0), id="a disinfectant's own row"),
        pytest.param(OKRA, "", (4, 2, 1, 0), id="disinfectants are not any residue"),
    ],
)
def test_counts(counts, stratum, residue, expected):
    assert cell(counts, stratum, residue) == expected


def test_water_and_a_survey_with_no_panel_are_left_out(counts):
    assert {each.food for each in counts.strata} == {"apple", "okra"}
    assert counts.tested[:, ANY_RESIDUE].sum() == 9


def test_counts_survive_saving(counts, tmp_path):
    counts.save(tmp_path / "counts.parquet")
    loaded = SurveyCounts.load(tmp_path / "counts.parquet")
    assert loaded.strata == counts.strata
    assert cell(loaded, CHILE, "") == (2, 2, 2, 1)


def test_missing_files_are_a_clear_error(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_surveys(tmp_path)
