"""Fit the compiled law to one food: which provisions cover it, and which only its raw commodity."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache

from core.analysis.limits.answer import FoodItem, Standing
from core.analysis.limits.identity import AnalyteIndex, Relation, identity
from core.models.limits.analytes import analyte_of
from core.models.limits.limit import Limit
from core.models.limits.model import LegalLimits, Provision
from core.models.limits.profiles import FoodProfile, profile_of
from core.models.limits.scopes import Coverage
from core.vocabulary.foods import FOOD_BY_ID
from core.vocabulary.substances import Substances

_CACHED_FOODS = 4096


@dataclass(frozen=True, slots=True)
class CoveredFood:
    """A food, and the scopes that cover it and what it is made from."""

    profile: FoodProfile
    direct: dict[str, Coverage]
    as_raw: dict[str, Coverage]
    products: tuple[str, ...]  # codes of Regulation 396/2005: its own, or its ingredients'


class Law:
    """The compiled law, indexed by the names of one vocabulary. Get it from `law_of`."""

    def __init__(self, compiled: LegalLimits, substances: Substances) -> None:
        self.compiled, self.substances = compiled, substances
        self._covered = lru_cache(_CACHED_FOODS)(self._cover)
        self._covering = lru_cache(_CACHED_FOODS)(compiled.scopes.covering)
        self._term = lru_cache(_CACHED_FOODS)(compiled.term)
        self.residue = lru_cache(None)(compiled.residue)

    @cached_property
    def provisions(self) -> AnalyteIndex[Provision]:
        return AnalyteIndex(((p.analyte, p) for p in self.compiled.provisions), self.substances)

    @cached_property
    def residues(self) -> AnalyteIndex[int]:
        """Positions for `residue`."""
        analytes = map(analyte_of, self.compiled.definitions)
        return AnalyteIndex(((each, at) for at, each in enumerate(analytes)), self.substances)

    @cached_property
    def by_scope(self) -> dict[str, list[Provision]]:
        found = defaultdict(list)
        for provision in self.compiled.provisions:
            found[provision.scope].append(provision)
        return dict(found)

    @cached_property
    def _approvals(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for name, standing in self.compiled.standing:
            found[identity(name, self.substances)].add(standing)
        return dict(found)

    def standing(self, substance: str) -> Standing | None:
        """A ban on a drug comes first. A pesticide is approved if any of its entries is."""
        limits = (each.limit for each, _ in self.provisions.find(substance))
        if any(limit.kind == "veterinary" and limit.value is None for limit in limits):
            return "banned drug"
        if not (found := self._approvals.get(identity(substance, self.substances))):
            return None
        return "approved pesticide" if "approved pesticide" in found else "unapproved pesticide"

    def covers_all(self, scope: str) -> bool:
        """Whether a scope also covers a food of which nothing is known, as melamine's does."""
        return self._covering(profile_of(self._term(""), ())).get(scope) == Coverage()

    def covered(self, item: FoodItem) -> CoveredFood | None:
        """None for a material that is no food."""
        food = FOOD_BY_ID.get(item.food or "")
        if not (food or item.term or item.additive):
            return None
        forms = frozenset((*item.forms, *(food.forms if food else ())))
        names = tuple(filter(None, (item.food, item.additive)))
        if item.additive or (food and food.kind == "additive"):
            names += ("additive",)
        return self._covered(item.term or (food.term if food else ""), forms, names, item.in_blend)

    def _cover(
        self, code: str, forms: frozenset[str], names: tuple[str, ...], in_blend: bool
    ) -> CoveredFood:
        term = self._term(code)
        profile = profile_of(term, forms, names)
        sources = [profile_of(self._term(each), ()) for each in term.sources]
        sources = [] if "raw" in profile.sure else [profile_of(term, ()), *sources]
        if in_blend:
            sources, profile = [profile, *sources], profile_of(self._term(""), forms)
        as_raw: dict[str, Coverage] = {}
        for source in sources:
            as_raw = {n: c for n, c in self._covering(source).items() if not c.special} | as_raw
        products = [profile.product] if profile.product else [each.product for each in sources]
        return CoveredFood(
            profile, self._covering(profile), as_raw, tuple(dict.fromkeys(filter(None, products)))
        )


@lru_cache(maxsize=2)
def law_of(compiled: LegalLimits, substances: Substances) -> Law:
    return Law(compiled, substances)


def fitted(
    entries: Iterable[tuple[Provision, Relation]], food: CoveredFood
) -> list[tuple[Limit, date | None]]:
    """The limits among `entries` for a food, each with the day on which it ends, if it does.

    The raw commodity's limits are given only where the food has none of its own. A microbiological
    criterion is set for one stage of production, so it never passes to what is made of the food.
    """
    own, raw = [], []
    for provision, relation in entries:
        limit = provision.limit
        if coverage := food.direct.get(provision.scope):
            own.append((_fit(limit, relation, coverage, food.profile), provision.until))
        elif (coverage := food.as_raw.get(provision.scope)) and limit.kind != "microbiological":
            limit = replace(_fit(limit, relation, coverage, None), fit="raw commodity")
            raw.append((limit, provision.until))
    return own + raw if all(limit.special_use for limit, _ in own) else own


def _fit(limit: Limit, relation: Relation, coverage: Coverage, food: FoodProfile | None) -> Limit:
    conditions = "; ".join(filter(None, (coverage.condition, limit.conditions)))
    basis = limit.basis
    if food and basis == "fat" and "oil" in food.sure:
        basis = ""  # the food is its fat
    if basis == "as prepared" and not (
        food and (food.may_be("dried") or food.may_be("concentrated"))
    ):
        basis = ""
    return replace(
        limit,
        fit="conditional" if conditions else "exact",
        conditions=conditions,
        basis=basis,
        is_sum=relation == "sum",
        is_part=relation == "part",
        special_use=coverage.special,
        ready_to_eat=limit.ready_to_eat or "ready to eat" in conditions,
    )
