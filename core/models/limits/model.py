"""The compiled law: each provision with the foods that it covers, and the pesticide levels."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.common.stored_model import StoredModel
from core.models.limits.analytes import Analyte
from core.models.limits.limit import BorderControl, Limit
from core.models.limits.profiles import TermFacts
from core.models.limits.scopes import ScopeRow, Scopes
from core.sources.limits.entries import NO_LEVEL_REQUIRED

_NAMES = ("provisions", "controls", "scopes", "terms", "residues", "standing")


@dataclass(frozen=True, slots=True)
class Provision:
    """A limit as the law sets it, before it is fitted to a food."""

    limit: Limit
    analyte: Analyte
    scope: str
    until: date | None = None  # the day on which a later level replaces it


@dataclass(frozen=True, slots=True)
class ControlEntry:
    control: BorderControl
    hazards: tuple[str, ...]  # names of the substances or groups that are sought
    scope: str


@dataclass(frozen=True, slots=True)
class ResidueLevels:
    """One residue definition of Regulation 396/2005, with a level for each product code."""

    definition: str
    law: str  # the amending regulation
    as_of: date
    products: tuple[str, ...]
    levels: tuple[str, ...]  # in mg/kg, as written: "0.01*" or "No MRL required"
    valid_from: tuple[date, ...]


class LegalLimits(StoredModel):
    """Each table is turned into objects when it is first used."""

    FILES = tuple(f"limits_{name}.parquet" for name in _NAMES)
    USES_VOCABULARY = False

    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self._tables = tables

    @classmethod
    def of(
        cls,
        provisions: Iterable[Provision],
        controls: Iterable[ControlEntry],
        scopes: Scopes,
        terms: Mapping[str, TermFacts],
        residues: Sequence[ResidueLevels],
        standing: Iterable[tuple[str, str]],
        product_names: Mapping[str, str],
    ) -> Self:
        """`standing` pairs a substance's name or CAS number with its legal standing."""
        rows: dict[str, Sequence[dict[str, Any]]] = {
            "provisions": [asdict(each) for each in provisions],
            "controls": [asdict(each) for each in controls],
            "scopes": [asdict(each) for each in scopes.rows],
            "terms": [{"code": code, **asdict(facts)} for code, facts in terms.items()],
            "residues": [asdict(each) for each in residues],
            "standing": [{"name": name, "standing": each} for name, each in standing],
        }
        tables = {name: pa.Table.from_pylist(each) for name, each in rows.items()}
        oldest: dict[str, str] = {}
        for residue in residues:
            for code, level, day in zip(
                residue.products, residue.levels, residue.valid_from, strict=True
            ):
                if level != NO_LEVEL_REQUIRED:
                    oldest[code] = min(str(day), oldest.get(code, str(day)))
        extras = {"scopes": scopes.classes, "residues": product_names, "terms": oldest}
        for name, extra in extras.items():
            tables[name] = tables[name].replace_schema_metadata({"mapping": json.dumps(extra)})
        return cls(tables)

    @cached_property
    def provisions(self) -> tuple[Provision, ...]:
        return tuple(
            Provision(
                Limit(**row["limit"]),
                Analyte(**_frozen(row["analyte"])),
                row["scope"],
                row["until"],
            )
            for row in self._tables["provisions"].to_pylist()
        )

    @cached_property
    def controls(self) -> tuple[ControlEntry, ...]:
        return tuple(
            ControlEntry(
                BorderControl(**_frozen(row["control"])), tuple(row["hazards"]), row["scope"]
            )
            for row in self._tables["controls"].to_pylist()
        )

    @cached_property
    def scopes(self) -> Scopes:
        rows = (ScopeRow(**_frozen(row)) for row in self._tables["scopes"].to_pylist())
        return Scopes(rows, self._mapping("scopes"))

    @cached_property
    def standing(self) -> list[tuple[str, str]]:
        return list(zip(*self._tables["standing"].to_pydict().values(), strict=True))

    @cached_property
    def product_names(self) -> dict[str, str]:
        """The name of each product code of Regulation 396/2005."""
        return self._mapping("residues")

    @cached_property
    def definitions(self) -> list[str]:
        """The residue definitions, in the order that `residue` numbers them."""
        return self._tables["residues"]["definition"].to_pylist()

    def residue(self, position: int) -> ResidueLevels:
        return ResidueLevels(**_frozen(self._tables["residues"].slice(position, 1).to_pylist()[0]))

    @cached_property
    def residue_products(self) -> dict[str, date]:
        """For each product code with a pesticide level, the day from which the oldest applies."""
        return {code: date.fromisoformat(day) for code, day in self._mapping("terms").items()}

    @cached_property
    def term_positions(self) -> dict[str, int]:
        return {code: at for at, code in enumerate(self._tables["terms"]["code"].to_pylist())}

    def term(self, code: str | None) -> TermFacts:
        """The facts of a FoodEx2 term, or none for a code that is not a food's."""
        if (position := self.term_positions.get(code or "")) is None:
            return TermFacts("", forms=("processed",))
        row = self._tables["terms"].slice(position, 1).to_pylist()[0]
        del row["code"]
        return TermFacts(**_frozen(row))

    def _mapping(self, table: str) -> dict[str, str]:
        """The small mapping that is kept in a table's metadata."""
        return json.loads(self._tables[table].schema.metadata[b"mapping"])

    def save(self, folder: Path) -> None:
        for name, table in self._tables.items():
            pq.write_table(table, folder / f"limits_{name}.parquet", compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        tables = {}
        for name in _NAMES:
            with pq.ParquetFile(folder / f"limits_{name}.parquet") as file:
                tables[name] = file.read(use_threads=False)
        return cls(tables)


def _frozen(row: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in row.items()}
