"""Which of a name's candidates count as right.

A generated name has a label. A real one has only its source's group, such as a shelf, so every
candidate that is commonly filed in that group is acceptable, and training maximises their summed
probability. If there is none, the right answer is that the name is unknown.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from core.models.food_reader.features import candidates_of
from core.models.food_reader.lexicon import BLEND, PACKAGING, UNKNOWN
from core.models.food_reader.mentions import Mention, ParsedName, outermost
from core.models.food_reader.train.product_names import ProductName
from core.vocabulary.foods import FOOD_BY_ID, broader_ids, is_specific

_LEAST_SHARE, _LEAST_OF_BEST = 0.06, 0.25
_OWN_GROUP = 0.6
GROWN = ("fruits and vegetables", "herbs and spices", "nuts, nut products and seeds")
_MIXED = "other food product / mixed"


def labelled_targets(name: ParsedName, label: str) -> list[bool]:
    """The candidates with the label; failing that a broader food, and failing that "unknown"."""
    labels = [each.label for each in candidates_of(name)]
    best = next((each for each in (label, *broader_ids(label)) if each in labels), UNKNOWN)
    return [each == best for each in labels]


class GroupShares:
    """The share of each label's products that each source files under each group."""

    def __init__(self, products: Sequence[ProductName], parsed: Sequence[ParsedName]) -> None:
        """Counts the names that are little more than one mention."""
        self._counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for product, name in zip(products, parsed, strict=True):
            outer = _outer(name)
            covered = {at for each in outer for at in each.positions}
            if len({each.label for each in outer}) == 1 and 2 * len(covered) >= len(name.spellings):
                self._counts[product.source, outer[0].label][product.group] += 1
                self._counts[product.source, _category(outer[0].label)][product.group] += 1
        self._totals = {key: counts.total() for key, counts in self._counts.items()}

    def share(self, label: str, product: ProductName) -> float:
        def counted(key: str, prior: float) -> float:
            count = self._counts.get((product.source, key), Counter())[product.group]
            return (count + 3 * prior) / (self._totals.get((product.source, key), 0) + 3)

        food = FOOD_BY_ID.get(label)
        own = product.group in (_category(label), food and food.shelf)
        return max(counted(label, counted(_category(label), 0)), _OWN_GROUP if own else 0)

    def targets(self, name: ParsedName, product: ProductName) -> list[bool] | None:
        """None if the group says nothing about which candidate is right."""
        mentions = name.mentions
        shares = [
            min(self.share(each.label, product) for each in mention.members or [mention])
            for mention in mentions
        ]
        least = max(_LEAST_SHARE, _LEAST_OF_BEST * max(shares, default=0))
        fitting = [each for each, share in zip(mentions, shares, strict=True) if share >= least]
        whole = any(len(each.positions) == len(name.spellings) for each in mentions)
        # Only a plain food is clearly a flavour or a brand; a misfit product may be misfiled.
        foods = [FOOD_BY_ID.get(each.label) for each in _outer(name)]
        tastes = all(food and food.category in GROWN for food in foods) and product.source != "sr28"
        if product.group == _MIXED or not (fitting or (tastes and not whole)):
            return None
        outer = [
            each for each, is_outer in zip(fitting, outermost(fitting), strict=True) if is_outer
        ]
        labels = {each.label for each in outer}
        broader = {far for label in labels for far in broader_ids(label)}
        narrowest = {each for each in labels - broader if each != BLEND}
        specific = {
            each for each in narrowest if each not in FOOD_BY_ID or is_specific(FOOD_BY_ID[each])
        }
        right = specific or narrowest or {UNKNOWN}
        if blend := next((each for each in outer if each.members), None):
            right = {BLEND} | (right - set(blend.labels))
        return [each.label in right for each in candidates_of(name)]


def _outer(name: ParsedName) -> list[Mention]:
    return [m for m, outer in zip(name.mentions, outermost(name.mentions), strict=True) if outer]


def _category(label: str) -> str:
    if label in FOOD_BY_ID:
        return FOOD_BY_ID[label].category
    return "food contact materials" if label == PACKAGING else label
