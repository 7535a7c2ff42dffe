"""What earlier surveys say of a coming one, pooled at widening levels of a hierarchy.

Each level is a weighted pool of strata, such as "this food from this origin" or "its relatives".
Its rate is shrunk towards that of a wider level, as in a hierarchical beta-binomial model. A
survey counts for about one observation however large it is, because surveys differ by far more
than their sampling error.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.models.food_catalogue.model import FoodCatalogue
from core.models.monitoring.counts import ANY_RESIDUE, Stratum, SurveyCounts
from core.models.monitoring.relatives import RELATED, kinship

HOME = {"UK": "United Kingdom", "US": "United States"}

_HALF_SURVEY = 15  # a survey of this many samples counts for half an observation
_SHRINKAGE = 0.1  # the weight of the wider level, in observations
_UNSEEN_RATE = 1e-4
_YEARLY_DECAY, _LAST_SURVEY_DECAY = 0.8, 0.25
_BY_SHARED_LEVELS = np.array([0, 1 / 16, 1 / 4, 1, 4])
_OTHER_PROGRAMME, _OTHER_STATE = 0.2, 0.15
# The mixture of levels that the networks start from. A food with no survey inherits its last three
# from its relatives.
_MIXTURE = {
    "origin": 0.08,
    "relatives from origin": 0.12,
    "close relatives": 0.1,
    "commodity": 0.15,
    "last survey": 0.25,
    "food from origin": 0.3,
}


@dataclass(frozen=True)
class SurveyFeatures:
    values: Floats  # (targets, columns, features)
    offsets: Floats  # (targets, columns): the log-odds of a mixture of the levels' rates


class SurveyEvidence:
    """The surveys that predictions lean on. Organic samples are not among them."""

    def __init__(self, counts: SurveyCounts, catalogue: FoodCatalogue) -> None:
        self.counts = counts.select(np.array([not each.organic for each in counts.strata]))
        self.catalogue = catalogue
        self._years = np.array([each.year for each in self.counts.strata])
        self._codes: dict[object, int] = {}
        self._keys = self._keys_of(self.counts.strata)
        _, first, self._food_at = np.unique(self._keys["food"], True, True)
        foods = (self.counts.strata[at] for at in first)
        self._kin = [kinship(each.food, each.form, catalogue) for each in foods]
        self._shared: dict[tuple[str, ...], Ints] = {}
        keys = np.stack([self._keys["programme"], self._keys["food"], self._years], axis=1)
        surveys = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
        self.survey_sizes = np.bincount(surveys, self.counts.samples)[surveys]  # of each stratum's
        self._per_survey = 1 / (self.survey_sizes + _HALF_SURVEY)
        self._per_stratum = 1 / (self.counts.samples + _HALF_SURVEY)

    def residue_features(
        self, targets: Sequence[Stratum], *, unseen: bool = False
    ) -> SurveyFeatures:
        """Describe each residue in each target, from the years before the target's.

        A target with no origin stands for all origins. `unseen` hides its own commodity.
        """
        return self._features(targets, self._residue_counts, unseen)

    def breach_features(
        self, targets: Sequence[Stratum], *, unseen: bool = False
    ) -> SurveyFeatures:
        """As `residue_features`, with one column for a sample with any residue over its limit."""
        counts = [self.counts.over_limit[:, ANY_RESIDUE], self.counts.samples]
        return self._features(targets, np.stack(counts, axis=1, dtype=np.float32), unseen)

    def shared_levels(self, target: Stratum) -> Ints:
        """Return, for each stratum, the levels of FoodEx2 that it has in common with a target."""
        own = kinship(target.food, target.form, self.catalogue)
        if own.path not in self._shared:
            levels = np.array([own.shared_levels(kin) for kin in self._kin], np.int8)
            self._shared[own.path] = levels[self._food_at]
        return self._shared[own.path]

    def same(self, targets: Sequence[Stratum]) -> dict[str, Bools]:
        """Return a mask (targets, strata) for each thing that a target and a stratum can share."""
        return {key: own[:, None] == self._keys[key] for key, own in self._keys_of(targets).items()}

    @cached_property
    def _residue_counts(self) -> Floats:
        return np.hstack([self.counts.found, self.counts.tested], dtype=np.float32)

    def _keys_of(self, strata: Sequence[Stratum]) -> dict[str, Ints]:
        kin = [kinship(each.food, each.form, self.catalogue) for each in strata]
        keys: dict[str, Sequence[object]] = {
            "programme": [each.programme for each in strata],
            "food": [(each.food, each.form) for each in strata],
            "origin": [each.origin for each in strata],
            "home grown": [each.origin == HOME[each.programme] for each in strata],
            "commodity": [each.commodity for each in kin],
            "state": [each.state for each in kin],
        }
        return {
            name: np.array([self._codes.setdefault(value, len(self._codes)) for value in values])
            for name, values in keys.items()
        }

    def _levels(
        self, targets: Sequence[Stratum], unseen: bool
    ) -> Iterator[tuple[str, str | None, Floats]]:
        """Yield each level's name, its wider level, and weights (targets, strata) per sample."""
        same = self.same(targets)
        age = np.array([[each.year] for each in targets]) - self._years
        known = (age > 0) & ~(same["commodity"] & unseen)
        recent = known * np.exp((age - 1) * np.log(_YEARLY_DECAY))
        surveys, strata = recent * self._per_survey, recent * self._per_stratum
        alike = np.where(same["programme"], 1, _OTHER_PROGRAMME)
        alike = alike * np.where(same["state"], 1, _OTHER_STATE)
        shared = np.array([self.shared_levels(each) for each in targets]) * ~same["commodity"]
        kin = _BY_SHARED_LEVELS[np.minimum(shared, 4)] * alike
        nearness = (
            known * (shared >= RELATED) * (4 * shared + 2 * same["state"] + same["programme"])
        )
        nearest = (nearness > 0) & (nearness == nearness.max(axis=1, keepdims=True))
        food = same["food"] & same["programme"]
        latest = np.where(food & known, age, 100).min(axis=1, keepdims=True)
        last = (food & known) * np.exp(np.maximum(age - latest, 0) * np.log(_LAST_SURVEY_DECAY))
        has_origin = np.array([[bool(each.origin)] for each in targets])
        origin = same["origin"] & has_origin

        yield "all", None, surveys
        yield "programme", "all", surveys * same["programme"]
        yield "origin", "programme", strata * origin * alike
        yield "relatives", "programme", surveys * kin
        yield "relatives from origin", "relatives", strata * kin * origin
        yield "close relatives", "relatives", surveys * kin * (shared > RELATED)
        yield "nearest relatives", "close relatives", nearest * self._per_survey
        yield "commodity", "nearest relatives", surveys * same["commodity"] * alike
        yield "food", "commodity", surveys * food
        yield "last survey", "food", last * self._per_survey
        yield "home or import", "last survey", strata * food * same["home grown"] * has_origin
        yield "food from origin", "home or import", strata * same["food"] * origin * alike

    def _features(self, targets: Sequence[Stratum], counts: Floats, unseen: bool) -> SurveyFeatures:
        """`counts` has a row for each stratum: its positive samples, then its tested ones."""
        levels = ((*both, x.astype(np.float32)) for *both, x in self._levels(targets, unseen))
        names, wider_levels, weights = zip(*levels, strict=True)
        pools = np.split(np.concatenate(weights) @ counts, len(names))
        rates: dict[str | None, Floats] = {None: np.array(_UNSEEN_RATE, np.float32)}
        features = []
        for name, wider, pool in zip(names, wider_levels, pools, strict=True):
            hits, trials = np.hsplit(pool, 2)
            rates[name] = (hits + _SHRINKAGE * rates[wider]) / (trials + _SHRINKAGE)
            features += [_log_odds(rates[name]) / 4 + 1, trials / (trials + 0.5)]
        offsets = _log_odds(np.sum([share * rates[x] for x, share in _MIXTURE.items()], axis=0))
        # Foods that carry many residues are likelier to carry any given one.
        features += [offsets / 4 + 1, offsets[:, [ANY_RESIDUE]] / 4]
        flags = [
            [
                each.programme == "UK",
                bool(each.origin),
                each.origin == HOME[each.programme],
                bool(kinship(each.food, each.form, self.catalogue).state),
            ]
            for each in targets
        ]
        features += list(np.array(flags, np.float32).T[:, :, None])
        return SurveyFeatures(np.stack(np.broadcast_arrays(*features), axis=-1), offsets)


def _log_odds(rates: Floats) -> Floats:
    bounded = np.clip(rates, 1e-6, 0.999)
    return np.log(bounded / (1 - bounded))
