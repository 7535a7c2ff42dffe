"""The team's results for each material of a list, judged and gathered by substance."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from core.analysis.collector import collector_paused
from core.analysis.control_plan.families import family_of
from core.analysis.limits.kinds import stated_kind
from core.analysis.observations.outcomes import Judge
from core.analysis.observations.tested_food import written_name
from core.analysis.suppliers.frequency import advise
from core.analysis.suppliers.matching import Match, MaterialMatcher, SuppliedMaterial, supplier_key
from core.analysis.suppliers.series import FrequencyAdvice, LotResult, ResultSeries, lot_history
from core.models.checkpoints import Checkpoints
from core.vocabulary.substances import Substance
from core.workspace.database import Database
from core.workspace.observations.standing import StoredResult, food_results, item_key

__all__ = ["ResultSeries", "SuppliedMaterial", "material_results"]

_ELSEWHERE = FrequencyAdvice("same", "These results are of another supplier, origin or item.")


@collector_paused()
def material_results(
    materials: Sequence[SuppliedMaterial],
    database: Database,
    models: Checkpoints,
    today: datetime.date | None = None,
) -> list[tuple[ResultSeries, ...]]:
    """For each material, in order, a series for each substance, match and supplier.

    Breaches and finds of match "own" or "unstated" are the material's. Match "other" holds only
    breaches and finds, for a note. The advice depends on their age on `today`.
    """
    today = today or datetime.datetime.now(datetime.UTC).date()
    by_item: dict[object, list[StoredResult]] = defaultdict(list)
    for result in food_results(database):
        older_name = "" if result.material else written_name(result)
        by_item[item_key(result), older_name].append(result)
    if not by_item:
        return [() for _ in materials]
    items = list(by_item.values())
    judge, matcher = Judge(database, models), MaterialMatcher(materials)
    judge.foods.read_names(results[0] for results in items)

    # For each material, the items that it matches, by match and supplier.
    matched: list[dict[tuple[Match, str], list[int]]] = [defaultdict(list) for _ in materials]
    for number, first in enumerate(results[0] for results in items):
        supplier = supplier_key(first.supplier)
        for at, match in matcher.matches(judge.foods.of(first), first.origin).items():
            matched[at][match, supplier].append(number)

    @cache
    def judged(number: int) -> list[LotResult]:
        return [LotResult(result, judge.judge(result)) for result in items[number]]

    @cache
    def incidents(number: int) -> list[LotResult]:
        return [each for each in judged(number) if each.judgement.outcome in ("breach", "found")]

    @cache
    def never_tolerated(substance: Substance) -> bool:
        return is_never_tolerated(substance, judge, models)

    @cache  # many materials share the results of other suppliers
    def series(match: Match, numbers: tuple[int, ...]) -> list[ResultSeries]:
        by_substance: dict[str, list[LotResult]] = defaultdict(list)
        for number in numbers:
            for each in (incidents if match == "other" else judged)(number):
                by_substance[judge.substance(each.result).id].append(each)
        return [one_series(match, lot_history(results)) for results in by_substance.values()]

    def one_series(match: Match, history: tuple[LotResult, ...]) -> ResultSeries:
        latest = history[-1].result
        substance, advice = judge.substance(latest), _ELSEWHERE
        if match != "other":
            found = any(each.judgement.outcome == "found" for each in history)
            strict = found and never_tolerated(substance)
            advice = advise(history, today, own=match == "own", never_tolerated=strict)
            advice = _with_held_limit(advice, history)
        return ResultSeries(substance, match, latest.supplier, history, *advice)

    return [
        tuple(each for (match, _), numbers in groups.items() for each in series(match, (*numbers,)))
        for groups in matched
    ]


def is_never_tolerated(substance: Substance, judge: Judge, models: Checkpoints) -> bool:
    """Whether any find is a failure, as of a severe pathogen, an illegal dye or a banned drug."""
    family = family_of(substance, stated_kind(substance, models) or "other", models.substances)
    return family.prohibited or judge.is_banned(substance)


def _with_held_limit(advice: FrequencyAdvice, history: Sequence[LotResult]) -> FrequencyAdvice:
    """Warn if the latest find passed the lab's limit but not the specification or the law."""
    latest = next((each for each in reversed(history) if each.result.present), None)
    if not latest or not latest.judgement.overrules_pass:
        return advice
    found, judgement = f"The level on {latest.date} was {latest.level_text}.", latest.judgement
    warning = f"{advice.warning} {found} {judgement.note} Source: {judgement.citation}.".strip()
    if advice.frequency == "more":
        return advice._replace(warning=warning)
    return FrequencyAdvice("more", "The lab's limit is looser than yours or the law's.", warning)
