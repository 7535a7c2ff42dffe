"""The training step that lists, for each substance, the foods in which EU law limits it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from core import paths
from core.analysis.limits.answer import FoodItem
from core.analysis.limits.law import CoveredFood, Law
from core.models.limits.model import LegalLimits
from core.models.limits.scopes import OPEN_CONDITION
from core.models.text_foods.limited_foods import LegalEntry, LimitedFoods
from core.models.training_context import Metrics, TrainingContext
from core.sources.limits.entries import NO_LEVEL_REQUIRED
from core.vocabulary.foods import FOOD_BY_ID, FOODS, is_specific

_ANIMAL_PRODUCTS = "1"  # the first digit of their codes in Regulation 396/2005


def write_limited_foods(context: TrainingContext, out: Path) -> Metrics:
    """Index the law that the step "limits" compiled, or the shipped copy if it had no data."""
    compiled = (context.folder / LegalLimits.FILES[0]).exists()
    limits = LegalLimits.load(context.folder if compiled else paths.SHIPPED_CHECKPOINTS)
    table = index_law(Law(limits, context.substances))
    table.save(out)
    return {"substances": sum(bool(each.foods) for each in table.entries.values())}


def index_law(law: Law) -> LimitedFoods:
    """List each substance that the law names. A limit that holds for all foods singles out none."""
    covered = {
        food.id: found
        for food in FOODS
        if is_specific(food) and (found := law.covered(FoodItem(food.id)))
    }

    @cache
    def in_scope(scope: str) -> list[str]:
        coverages = ((food, each.direct.get(scope)) for food, each in covered.items())
        return [
            food
            for food, how in coverages
            if how and not how.special and OPEN_CONDITION not in how.condition
        ]

    entries = {}
    for substance in law.substances:
        classes, foods = set[str](), set[str]()
        for provision, _ in law.provisions.find(substance.id):
            limit = provision.limit
            classes.add(limit.kind)
            banned = limit.kind == "veterinary" and limit.value is None
            if limit.market == "EU" and not banned and not law.covers_all(provision.scope):
                foods.update(in_scope(provision.scope))
        for position, _ in law.residues.find(substance.id):
            classes.add("pesticide")
            foods.update(_treated_crops(law, position, covered))
        if standing := law.standing(substance.id):
            classes |= {standing, "veterinary" if standing == "banned drug" else "pesticide"}
        if classes:
            entries[substance.id] = LegalEntry(tuple(sorted(classes)), tuple(sorted(foods)))
    return LimitedFoods(entries)


def _treated_crops(law: Law, position: int, covered: Mapping[str, CoveredFood]) -> list[str]:
    """Return the raw crops whose level for a residue is above the limit of determination."""
    residue = law.residue(position)
    products = {
        product
        for product, level in zip(residue.products, residue.levels, strict=True)
        if level != NO_LEVEL_REQUIRED
        and not level.endswith("*")
        and not product.startswith(_ANIMAL_PRODUCTS)
    }
    return [
        food
        for food, each in covered.items()
        if each.profile.product in products
        and not FOOD_BY_ID[food].raw
        and each.profile.may_be(each.profile.residue_tag or "food")
    ]
