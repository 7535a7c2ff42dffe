"""How many samples were tested for each residue, and how many held it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from core.arrays import Bools, Ints

ANY_RESIDUE = 0  # the column that counts samples with any residue but a disinfectant
# These come from washing, and only some UK surveys seek them, so they have rows of their own but
# are neither counted in ANY_RESIDUE nor predicted.
DISINFECTANTS = ("chlorate", "benzalkonium chloride", "didecyldimethylammonium chloride")
_COUNTS = ("tested", "found", "over_limit", "no_tolerance")


class Stratum(NamedTuple):
    """The samples of one food that one programme took in one year from one origin."""

    programme: str  # "UK" or "US"
    year: int
    food: str  # its id
    form: str  # see relatives.survey_form
    origin: str  # empty if it is unknown or mixed, and for organic samples
    organic: bool = False


@dataclass(frozen=True)
class SurveyCounts:
    """Each array is (strata, residues), and counts samples."""

    strata: Sequence[Stratum]
    surveys: Sequence[Sequence[str]]  # for each stratum, the programme's names for its commodity
    residues: Sequence[str]  # names; that of ANY_RESIDUE is empty
    tested: Ints
    found: Ints
    over_limit: Ints  # at the time and place of the survey
    no_tolerance: Ints  # those of `over_limit` where the US allowed no residue at all

    @cached_property
    def samples(self) -> Ints:
        """The number of samples in each stratum."""
        return self.tested[:, ANY_RESIDUE]

    def select(self, keep: Bools) -> Self:
        """Return the counts of the strata that a mask picks."""
        rows = np.flatnonzero(keep).tolist()
        strata, surveys = [self.strata[at] for at in rows], [self.surveys[at] for at in rows]
        return type(self)(
            strata, surveys, self.residues, *(getattr(self, x)[rows] for x in _COUNTS)
        )

    def save(self, path: Path) -> None:
        """Write a row for each stratum, with its counts packed as 16-bit integers."""
        table = pa.table(
            {
                **dict(zip(Stratum._fields, zip(*self.strata, strict=True), strict=True)),
                "surveys": self.surveys,
                **{x: [row.astype("<u2").tobytes() for row in getattr(self, x)] for x in _COUNTS},
            },
            metadata={"residues": "\n".join(self.residues)},
        )
        pq.write_table(table, path, compression="zstd", compression_level=19, use_dictionary=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        with pq.ParquetFile(path) as file:
            residues = file.schema_arrow.metadata[b"residues"].decode().split("\n")
            columns = file.read(use_threads=False).to_pydict()
        strata = list(map(Stratum, *(columns[name] for name in Stratum._fields)))
        counts = (np.frombuffer(b"".join(columns[name]), "<u2") for name in _COUNTS)
        shape = len(strata), len(residues)
        return cls(strata, columns["surveys"], residues, *(x.reshape(shape) for x in counts))
