"""Count outcomes by substance and place.

The stored tallies count finds and absences. Which finds are within a limit can change with the
team's specifications, so finds are judged here, and judged again only after a change.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import reduce
from weakref import WeakKeyDictionary

from core.analysis.observations.catalogue import Catalogue, catalogue
from core.analysis.observations.outcomes import Judge, judging_version
from core.models.checkpoints import Checkpoints
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.database import Database
from core.workspace.observations.standing import StoredResult, SubstanceInPlace, finds
from core.workspace.observations.store import Observations
from core.workspace.observations.tallies import Counts, lot_weight

_Judged = dict[SubstanceInPlace, tuple[Hashable, Counts]]
_judged_finds: WeakKeyDictionary[Catalogue, _Judged] = WeakKeyDictionary()


def counts_by_place(
    stored: Collection[Query], database: Database, models: Checkpoints
) -> dict[Place, Counts]:
    """The outcomes of one substance in each place. `stored` is all the words it is stored under."""
    by_place: dict[Place, Counts] = {}
    tallies = Observations(database).tallies(stored)
    for (_, place), counts in with_outcomes(tallies, database, models).items():
        by_place[place] = by_place[place].plus(counts) if place in by_place else counts
    return by_place


def counts_with_members(
    query: Query, names: Catalogue, database: Database, models: Checkpoints
) -> dict[Place, Counts]:
    """A substance's outcomes in each place, with its members' if it stands for a hazard family.

    One test of a sample reports many members, so together they weigh as the most tested of them.
    """
    by_place = counts_by_place(names.stored(query), database, models)
    of_members: dict[Place, list[Counts]] = defaultdict(list)
    for member in names.members(query):
        for place, counts in counts_by_place(member.stored, database, models).items():
            of_members[place].append(counts)
    for place, parts in of_members.items():
        within = max(each.within_weight for each in parts)
        panel = reduce(Counts.plus, parts)._replace(
            present_weight=within + max(each.incident_weight for each in parts),
            absent_weight=max(each.absent_weight for each in parts),
            within_weight=within,
        )
        by_place[place] = by_place.get(place, Counts()).plus(panel)
    return by_place


def with_outcomes(
    tallies: Mapping[SubstanceInPlace, Counts], database: Database, models: Checkpoints
) -> dict[SubstanceInPlace, Counts]:
    """The stored tallies, with their finds divided into passes, breaches and others."""
    with_finds = {pair: counts for pair, counts in tallies.items() if counts.present}
    if not with_finds:
        return dict(tallies)
    # While nothing is retracted and no limit changes, a pair changes only by gaining a find.
    version = Observations(database).version().retracted, judging_version(database)
    stamps = {pair: (version, counts.present) for pair, counts in with_finds.items()}
    cache = _judged_finds.setdefault(catalogue(database, models.substances), {})
    judged = {
        pair: kept[1]
        for pair, stamp in stamps.items()
        if (kept := cache.get(pair)) and kept[0] == stamp
    }
    if stale := stamps.keys() - judged.keys():
        judge, stale_finds = Judge(database, models), finds(database, stale)
        judge.foods.read_names(
            each
            for results in stale_finds.values()
            for each in results
            if each.limit is None and not each.verdict  # the others seldom need their food
        )
        for pair, results in stale_finds.items():
            judged[pair] = count_outcomes(results, judge)
            cache[pair] = (version, len(results)), judged[pair]
    return {
        pair: judged[pair]._replace(absent=counts.absent, absent_weight=counts.absent_weight)
        if pair in judged
        else counts
        for pair, counts in tallies.items()
    }


def count_outcomes(results: Iterable[StoredResult], judge: Judge) -> Counts:
    """Judge and count the results of one substance in one place."""
    entries: Counter[str] = Counter()
    lots: dict[str, Counter[object]] = {"absent": Counter(), "within": Counter()}
    incidents: Counter[object] = Counter()
    last_found = None
    for result in results:
        outcome = judge.judge(result).outcome
        entries[outcome] += 1
        lots.get(outcome, incidents)[result.lot.lower() or result.id] += result.samples
        if result.present and (last_found is None or result.date > last_found):
            last_found = result.date
    absent, within, incident = (
        sum(map(lot_weight, samples.values())) for samples in (*lots.values(), incidents)
    )
    return Counts(
        present=entries.total() - entries["absent"],
        absent=entries["absent"],
        present_weight=within + incident,
        absent_weight=absent,
        last_found=last_found,
        within=entries["within"],
        breaches=entries["breach"],
        within_weight=within,
    )
