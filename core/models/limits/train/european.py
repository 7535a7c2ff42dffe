"""Compile the EU's contaminant levels, food safety criteria, drug residues and border controls."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path

from core.models.limits.analytes import analyte_of
from core.models.limits.limit import BorderControl, Limit
from core.models.limits.model import ControlEntry, Provision
from core.models.limits.scopes import ScopeRow, both
from core.models.limits.train.tables import corrected, scope_rows
from core.sources.limits.published import Row, as_of
from core.vocabulary.countries import countries

Compiled = tuple[list[Provision], list[ScopeRow]]

_POINT = re.compile(r"\d\.\d+(?:\.\d+)*a?")
_SCREEN = "multi_residue_screen"
_ABSENCE = "Not detected in "
_PROHIBITED = "No residue limit can be set. The reference points for action are not in this copy."


def contaminant_levels(data: Path) -> Compiled:
    """Regulation 2023/915, Annex I."""
    provisions, excepted = [], {}
    for row in corrected(data, "contaminants"):
        food = ": ".join(filter(None, (row["food_heading"].rstrip(":"), row["food"])))
        substance = ", ".join(filter(None, (row["contaminant"], row["measured_as"])))
        excepted[row["point"]] = _POINT.findall(food)
        limit = Limit(
            substance,
            float(row["max_level"]),
            row["unit"],
            food,
            "Regulation (EU) 2023/915",
            f"Annex I, {row['point']}",
            as_of("contaminants"),
            note=row["note"],
            basis=_basis(row),
        )
        change = date.fromisoformat(row["later_from"]) if row["later_from"] else None
        if change:
            later = replace(limit, value=float(row["later_level"]), valid_from=change)
            provisions.append(Provision(later, analyte_of(substance), row["point"]))
            limit = replace(limit, note=f"{limit.note} {later.level} from {change}.".strip())
        provisions.append(Provision(limit, analyte_of(substance), row["point"], change))

    def points_under(named: list[str]) -> tuple[str, ...]:
        return tuple(p for p in excepted if any(p == n or p.startswith(f"{n}.") for n in named))

    rows = scope_rows("contaminant_scopes")
    return provisions, [replace(row, unless=points_under(excepted[row.name])) for row in rows]


def _basis(row: Row) -> str:
    if row["unit"].endswith(" fat"):
        return "fat"
    if row["note"].endswith(("Dry matter.", "others: dry matter.")):
        return "dry matter"
    return "as prepared" if re.search("Ready to use|as reconstituted", row["note"]) else ""


def food_safety_criteria(data: Path) -> Compiled:
    """Regulation 2073/2005, Annex I, chapter 1. A criterion with m below M gives two limits."""
    provisions = []
    for row in corrected(data, "criteria"):
        low, high = row["limit_m"], row["limit_M_upper"]
        plan = f"{row['n']} sample units. {row['stage']}. {row['note']}".strip()
        for level in dict.fromkeys((low, high)):
            value, _, unit = level.partition(" ")
            absent = level.startswith(_ABSENCE)
            unit, _, portion = unit.partition(" of ")
            bound = ""
            if low != high:
                few = f"m: at most {row['c']} of {row['n']} units may lie between it and {high}"
                bound = few if level == low else "M: no unit may exceed it"
            limit = Limit(
                row["hazard"],
                None if absent else float(value),
                level.removeprefix(_ABSENCE) if absent else unit,
                row["food_category"],
                "Regulation (EC) No 2073/2005",
                f"Annex I, {row['point']}",
                as_of("criteria"),
                "microbiological",
                conditions=bound,
                note=plan if absent or not portion else f"Of {portion}. {plan}",
                ready_to_eat=bool(re.search("ready-to-eat|eaten raw", row["food_category"], re.I)),
                method=row["method"],
            )
            provisions.append(Provision(limit, analyte_of(row["hazard"]), f"MC {row['point']}"))
    rows = scope_rows("criterion_scopes")
    return provisions, [replace(row, name=f"MC {row.name}") for row in rows]


def drug_residues(data: Path) -> Compiled:
    """Regulation 37/2010: the residue limits of table 1, and the prohibited drugs of table 2."""
    known = {row.name: row.expression for row in scope_rows("veterinary_scopes")}
    rows = corrected(data, "veterinary")
    provisions, scopes = [], {}
    for row in rows:
        allowed = row["status"] == "allowed"
        expression = known["prohibited"]
        if allowed:
            named = [each["species"] for each in rows if each["substance"] == row["substance"]]
            expression = both(known[row["tissue"].lower()], _species(row["species"], named, known))
        scopes[expression] = ScopeRow(f"drug {expression}", expression)
        limit = Limit(
            row["substance"],
            float(row["mrl_ug_per_kg"]) if allowed else None,
            "\N{MICRO SIGN}g/kg" if allowed else "",
            f"{row['species']}: {row['tissue'].lower()}" if allowed else "Food of animal origin",
            "Regulation (EU) No 37/2010",
            f"Annex, table {1 if allowed else 2}",
            as_of("veterinary"),
            "veterinary",
            note=f"Marker residue: {row['marker_residue']}." if allowed else _PROHIBITED,
        )
        provisions.append(Provision(limit, analyte_of(row["substance"]), scopes[expression].name))
    return provisions, list(scopes.values())


def _species(text: str, named: list[str], known: dict[str, str]) -> str:
    """The expression for a list of species. "All other" leaves out those in `named`."""

    def tags(names: str) -> str:
        parts = re.split(", | and ", names.lower())
        return ",".join(
            known[part.removeprefix("all ").replace("rabbits", "rabbit")] for part in parts
        )

    if text.startswith("All other"):
        others = ",".join(tags(each) for each in dict.fromkeys(named) if each != text)
        return f"{known['food producing species']} -{others}"
    included, *excluded = re.split(" except | other than ", text)
    return " ".join([tags(included), *(f"-{tags(each)}" for each in excluded)])


def border_controls(data: Path) -> tuple[list[ControlEntry], list[ScopeRow]]:
    """Regulation 2019/1793, Annexes I, II and IIa."""
    known = sorted(scope_rows("border_scopes"), key=lambda row: -len(row.name))
    entries, scopes = [], {}
    for row in corrected(data, "border"):
        food, use = (
            next(each for each in known if row[column].startswith(each.name))
            for column in ("food", "intended_use")
        )
        conditions = [food.condition, use.condition]
        if row["dispatched_from"]:
            conditions.append(f"if dispatched from {row['dispatched_from']}")
        name = f"border {food.name} | {use.name} | {row['dispatched_from']}"
        condition = "; ".join(filter(None, conditions))
        scopes[name] = ScopeRow(name, both(food.expression, use.expression), condition)
        named = tuple(filter(None, row["named_substances"].split("; ")))
        (origin,) = countries(row["country"])
        control = BorderControl(
            origin,
            row["hazard"],
            f"{row['food']} ({row['intended_use']})",
            int(row["check_frequency_percent"]) if row["check_frequency_percent"] else None,
            "Regulation (EU) 2019/1793",
            f"Annex {row['annex']}, row {row['row']}",
            as_of("border"),
            named,
        )
        only_named = named and row["hazard"] == "Pesticide residues" and not row[_SCREEN]
        hazards = named if only_named else tuple(row["hazard"].split(" and "))
        entries.append(ControlEntry(control, hazards, name))
    return entries, list(scopes.values())


def additive_levels() -> Compiled:
    """A level that Regulation 2019/1793 states in a footnote, which its transcription lacks."""
    limit = Limit(
        "Ethylene oxide (sum of ethylene oxide and 2-chloro-ethanol, expressed as ethylene oxide)",
        0.1,
        "mg/kg",
        "Food additives",
        "Regulation (EU) 2019/1793",
        "Annex I, footnote 13",
        as_of("border"),
        note="Set at the limit of quantification. Regulation (EU) No 231/2012 prohibits its use.",
    )
    scope = ScopeRow("additives", "is:additive", "if used as a food additive")
    return [Provision(limit, analyte_of(limit.substance), scope.name)], [scope]
