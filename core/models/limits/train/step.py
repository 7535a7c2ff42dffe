"""The training step: only figures and citations ship, joined to FoodEx2."""

import re
from dataclasses import replace
from pathlib import Path

from core.models.limits.model import LegalLimits
from core.models.limits.scopes import ScopeRow, Scopes, tags_in
from core.models.limits.train import european
from core.models.limits.train.american import us_levels
from core.models.limits.train.pesticides import approvals, residue_levels
from core.models.limits.train.tables import table_rows
from core.models.limits.train.terms import FoodTree
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.food_forms import FORMS

_TERM_NAME = re.compile(r"\{([^}]+)\}")


def compile_limits(context: TrainingContext, out: Path) -> Metrics:
    """Compile the tables in the data's `limits`, and return how many entries each kind has."""
    data, tree = context.data, FoodTree(context.data)
    parts = {
        "contaminant levels": european.contaminant_levels(data),
        "food safety criteria": european.food_safety_criteria(data),
        "drug residues": european.drug_residues(data),
        "levels in additives": european.additive_levels(),
        "US levels": us_levels(data),
    }
    provisions = [each for found, _ in parts.values() for each in found]
    controls, rows = european.border_controls(data)
    rows += [row for _, found in parts.values() for row in found]
    if missing := {each.scope for each in provisions} - {row.name for row in rows}:
        raise ValueError(f"No table says which foods these cover: {sorted(missing)}.")
    scopes = Scopes(_with_codes(rows, tree), {row[0]: row[1] for row in table_rows("classes")})

    expressions = [*scopes.classes.values(), *(row.expression for row in scopes.rows)]
    asked = {tag for each in expressions for tag in tags_in(each)} - scopes.classes.keys()
    terms = {code: tree.facts(code, asked) for code in tree.codes}
    known = {tag for facts in terms.values() for tag in (*facts.sure, *facts.forms)}
    known |= {*FORMS, "food", "dry"}
    if unknown := {tag for tag in asked - known if not tag.startswith("is:")}:
        raise ValueError(f"No food has these tags, which the scopes name: {sorted(unknown)}.")

    residues, products = residue_levels(data)
    LegalLimits.of(provisions, controls, scopes, terms, residues, approvals(data), products).save(
        out
    )
    return {
        **{name: len(found) for name, (found, _) in parts.items()},
        "border controls": len(controls),
        "pesticide residue definitions": len(residues),
        "pesticide levels": sum(len(each.levels) for each in residues),
    }


def _with_codes(rows: list[ScopeRow], tree: FoodTree) -> list[ScopeRow]:
    """Replace each `{name of a term}` by its code."""
    codes = {tree.name(code): code for code in tree.codes}
    return [
        replace(row, expression=_TERM_NAME.sub(lambda name: codes[name[1]], row.expression))
        for row in rows
    ]
