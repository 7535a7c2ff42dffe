"""Predict the rates of a food or origin that was not surveyed, if it has surveyed relatives."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.analysis.monitoring.answer import CONFIDENCE, PredictedRates, PredictedShare
from core.analysis.monitoring.surveyed import SurveyedFood, SurveyIndex
from core.arrays import Bools
from core.models.food_catalogue.model import FoodCatalogue
from core.models.monitoring.counts import ANY_RESIDUE, DISINFECTANTS, Stratum
from core.models.monitoring.features import SurveyEvidence
from core.models.monitoring.model import LISTED_RATE, BetaRates, Monitoring, predict_rates
from core.models.monitoring.relatives import RELATED, kinship
from core.vocabulary.foods import FOOD_BY_ID, Food, is_specific

FEWEST_RELATED = 30  # samples of relatives, for a prediction
_NAMED_RELATIVES = 4
_PANEL_YEARS = 3
_BATCH = 32


class RatePredictor:
    def __init__(self, model: Monitoring, index: SurveyIndex, catalogue: FoodCatalogue) -> None:
        self._model, self._index, self._catalogue = model, index, catalogue
        self._evidence = SurveyEvidence(model.counts, catalogue)
        self._year = max(each.year for each in model.counts.strata) + 1
        self._panels: dict[str, Bools] = {}
        self._relatives: dict[SurveyedFood, tuple[list[int], tuple[Food, ...]]] = {}

    def rates(
        self, subject: SurveyedFood, origin: str | None, programme: str, top: int = 0
    ) -> PredictedRates | None:
        """Predict a programme's next survey. Only residues found in a relative are listed."""
        rows, leans_on = self._related(subject)
        if not rows:
            return None
        targets, evidence = [self._target(subject, origin, programme)], self._evidence
        found = predict_rates(self._model.residue_network, evidence.residue_features(targets))
        over = predict_rates(self._model.breach_network, evidence.breach_features(targets))
        means = found.mean[0]
        in_relatives = evidence.counts.found[rows].sum(axis=0) > 0
        listed = self._panel(programme) & in_relatives & (means >= LISTED_RATE)
        order = np.argsort(-means, kind="stable")
        columns = order[listed[order]].tolist()[: top or None]
        any_residue, *shares = _shares(found, [ANY_RESIDUE, *columns])
        residues = tuple(zip(map(self._index.substance, columns), shares, strict=True))
        return PredictedRates(programme, leans_on, any_residue, _shares(over, [0])[0], residues)

    def breach_rates(
        self, queries: Sequence[tuple[SurveyedFood, str | None]], programme: str
    ) -> dict[tuple[SurveyedFood, str | None], float]:
        """Predict the share with any residue over its limit, for each query that has relatives."""
        related = [query for query in queries if self._related(query[0])[0]]
        rates: list[float] = []
        for start in range(0, len(related), _BATCH):
            targets = [self._target(*query, programme) for query in related[start : start + _BATCH]]
            features = self._evidence.breach_features(targets)
            rates += predict_rates(self._model.breach_network, features).mean[:, 0].tolist()
        return dict(zip(related, rates, strict=True))

    def _panel(self, programme: str) -> Bools:
        """Return a mask of the pesticides that a programme sought in its last years."""
        if programme not in self._panels:
            counts, since = self._model.counts, self._year - _PANEL_YEARS
            recent = [each.programme == programme and each.year >= since for each in counts.strata]
            pesticides = np.isin(counts.residues, ["", *DISINFECTANTS], invert=True)
            self._panels[programme] = pesticides & (counts.tested[recent].sum(axis=0) > 0)
        return self._panels[programme]

    def _target(self, subject: SurveyedFood, origin: str | None, programme: str) -> Stratum:
        return Stratum(programme, self._year, subject.food.id, subject.form, origin or "")

    def _related(self, subject: SurveyedFood) -> tuple[list[int], tuple[Food, ...]]:
        """Return the strata of a food and of its relatives in its state, and the nearest foods."""
        if subject in self._relatives:
            return self._relatives[subject]
        target, counts = self._target(subject, None, "UK"), self._evidence.counts
        same = {key: mask[0] for key, mask in self._evidence.same([target]).items()}
        shared = self._evidence.shared_levels(target)
        related = same["food"] | (
            same["state"] & (shared >= RELATED) & self._has_relatives(subject)
        )
        rows = np.flatnonzero(related).tolist()
        if counts.samples[rows].sum() < FEWEST_RELATED:
            rows = []
        samples: Counter[tuple[int, str]] = Counter()
        for at, nearness in zip(rows, (shared + 10 * same["food"])[rows].tolist(), strict=True):
            samples[nearness, counts.strata[at].food] += int(counts.samples[at])
        nearest = sorted(samples, key=lambda key: (-key[0], -samples[key]))[:_NAMED_RELATIVES]
        foods = tuple(dict.fromkeys(FOOD_BY_ID[food] for _, food in nearest))
        self._relatives[subject] = rows, foods
        return rows, foods

    def _has_relatives(self, subject: SurveyedFood) -> bool:
        """Whether it is one crop or animal, in a named form.

        Sugar is honey's neighbour in FoodEx2, and whey and butter are both just made of milk, but
        neither tells of the other's residues.
        """
        food, kin = subject.food, kinship(subject.food.id, subject.form, self._catalogue)
        has_code = self._catalogue.terms[kin.path[-1]].pesticide_code if kin.path else None
        return bool(has_code) and kin.state != "made" and food.kind == "food" and is_specific(food)


def _shares(rates: BetaRates, columns: list[int]) -> list[PredictedShare]:
    chosen = BetaRates(rates.mean[0, columns], rates.concentration[0, columns])
    low, high = chosen.interval(CONFIDENCE)
    # The mean of a very skewed distribution can lie outside its central interval.
    ends = np.minimum(low, chosen.mean).tolist(), np.maximum(high, chosen.mean).tolist()
    return list(map(PredictedShare, chosen.mean.tolist(), *ends))
