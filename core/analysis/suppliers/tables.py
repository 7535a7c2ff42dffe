"""Suppliers' results as rows, the same on a page and in a report."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.analysis.spreadsheet import Cell, ReportTable
from core.analysis.suppliers.matching import SuppliedMaterial, supplier_key
from core.analysis.suppliers.series import LotResult, ResultSeries
from core.wording import counted

NO_SUPPLIER = "not stated"
SHOWN_LEVELS = 8
SUGGESTIONS = {"more": "test more often", "same": "no change", "less": "test less often"}
_COLUMNS = {
    "Supplier": 22,
    "Material": 28,
    "Item code": 12,
    "Substance": 22,
    "Suggestion": 16,
    "Lots tested": 8,
    "Breaches": 9,
    "Found, not judged": 9,
    "Last tested": 12,
    "Highest level": 14,
    "Limit": 16,
    "Share of the limit, oldest first": 34,
    "Warning": 50,
    "Reason": 50,
}
_FAILURE_COLUMNS = {
    "Sampled": 16,
    "Material": 28,
    "Supplier": 22,
    "Lot": 14,
    "Substance": 24,
    "Level": 12,
    "Limit": 14,
    "Outcome": 16,
    "Judged by": 44,
    "Observation": 19,
}


@dataclass(frozen=True, slots=True)
class SupplierLine:
    material: SuppliedMaterial
    series: ResultSeries

    @property
    def supplier(self) -> str:
        """The list's spelling where the results are surely that supplier's, or else their own."""
        stated = self.series.supplier
        listed = self.material.supplier if stated or self.series.match == "own" else ""
        return listed or stated or NO_SUPPLIER


def supplier_lines(
    materials: Sequence[SuppliedMaterial], results: Sequence[Sequence[ResultSeries]]
) -> list[SupplierLine]:
    """A line for each supplier, material and substance, those that need attention first.

    `results` is what `material_results` returns for `materials`.
    """
    lines = [
        SupplierLine(material, series)
        for material, found in dict(zip(materials, results, strict=True)).items()
        for series in found
        if series.match != "other"
    ]
    return sorted(
        lines,
        key=lambda line: (
            line.series.frequency != "more",
            -line.series.breaches,
            not line.series.warning,
            not line.series.may_breach,
            not line.series.found,
            line.supplier.casefold(),
            line.material.name.casefold(),
            line.series.substance.name.casefold(),
        ),
    )


def supplier_sheet(
    materials: Sequence[SuppliedMaterial], results: Sequence[Sequence[ResultSeries]]
) -> ReportTable:
    """The table of `supplier_lines`, for a workbook or a printed report."""
    return sheet_of(supplier_lines(materials, results))


def sheet_of(lines: Sequence[SupplierLine]) -> ReportTable:
    return ReportTable("Suppliers", _COLUMNS, [_row(line) for line in lines])


def failures_sheet(
    lines: Sequence[SupplierLine], former: Sequence[SupplierLine] = ()
) -> ReportTable:
    """Each lot with a breach, or with a find that calls for more testing. The latest is first.

    `former` holds the lines of materials that have left the list, perhaps because they failed.
    """
    failed = [
        (line, lot, "" if line.series.match == "own" else " (or a like item)")
        for line in lines
        for lot in _failed_lots(line.series)
    ]
    shown = {lot.result.id for _, lot, _ in failed}
    failed += (
        (line, lot, " (no longer listed)")
        for line in former
        for lot in _failed_lots(line.series)
        if lot.result.id not in shown
    )
    rows: list[list[Cell]] = [
        [
            lot.date.isoformat(),
            line.material.name + remark,
            line.supplier,
            lot.result.lot,
            line.series.substance.name,
            lot.level_text,
            lot.judgement.limit_text,
            lot.judgement.label,
            lot.judgement.basis,
            lot.result.id,
        ]
        for line, lot, remark in sorted(failed, key=lambda each: each[1].date, reverse=True)
    ]
    return ReportTable("Failed lots", _FAILURE_COLUMNS, rows)


def _failed_lots(series: ResultSeries) -> list[LotResult]:
    failing = ("breach", "found") if series.frequency == "more" else ("breach",)
    return [lot for lot in series.history if lot.judgement.outcome in failing]


def headline(lines: Sequence[SupplierLine]) -> str:
    """A sentence that counts the suppliers, the breaches and the suggested changes."""
    suppliers = {supplier_key(line.supplier) for line in lines if line.supplier != NO_SUPPLIER}
    materials = counted(len({line.material for line in lines}), "material")
    source = f" from {counted(len(suppliers), 'supplier')}" if suppliers else ""
    breached = len({line.material for line in lines if line.series.breaches})
    more, less = (sum(line.series.frequency == each for line in lines) for each in ("more", "less"))
    return (
        f"You have results for {materials}{source}, and {breached or 'none'} had a breach. "
        f"Of {counted(len(lines), 'test')}, {more or 'none'} should be done more often, and "
        f"{less or 'none'} could be done less often."
    )


def share_text(share: float) -> str:
    """A share of a limit. It never rounds to 100% from either side, nor to 0%."""
    if share >= 10:
        return f"{share:,.0f} times"
    if 0 < share < 0.01:
        return "<1%"
    if 0.99 < share < 1.01 and share != 1:
        return "99%" if share < 1 else "101%"
    return f"{share:.0%}"


def _shares(series: ResultSeries) -> str:
    if series.worst is None:
        return "all absent"
    texts = [
        lot.judgement.outcome if lot.judgement.share is None else share_text(lot.judgement.share)
        for lot in series.history[-SHOWN_LEVELS:]
    ]
    return ("…, " if series.lots > SHOWN_LEVELS else "") + ", ".join(texts)


def _row(line: SupplierLine) -> list[Cell]:
    series, worst = line.series, line.series.worst
    judgement = (worst or series.history[-1]).judgement
    year = f" (of {judgement.limit_year})" if judgement.old_limit else ""
    reason = series.reason
    if series.match == "unstated":
        reason += " These results leave their supplier, origin or item open."
    return [
        line.supplier,
        line.material.name,
        line.material.code,
        series.substance.name,
        SUGGESTIONS[series.frequency],
        series.lots,
        series.breaches,
        series.found,
        series.last_tested.isoformat(),
        worst.level_text if worst else "absent",
        judgement.limit_text + year,
        _shares(series),
        series.warning,
        reason,
    ]
