"""Pesticide rates for readings of food names: monitored where surveyed, and else predicted."""

from collections.abc import Sequence
from functools import cached_property

from core.analysis.monitoring.answer import BreachRate, Monitored, PesticideRates
from core.analysis.monitoring.prediction import RatePredictor
from core.analysis.monitoring.surveyed import FEWEST_SAMPLES, SurveyedFood, SurveyIndex
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.reading import FoodReading
from core.models.monitoring.model import Monitoring
from core.vocabulary.tables import words

PROGRAMMES = ("UK", "US")
ENOUGH_SAMPLES = 30  # with fewer, a prediction is given too

_NOT_ONE_FOOD = "Surveys are of single foods, and this name was not read as one."
_ORGANIC = frozenset({"organic", "bio"})


class SurveyBook:
    """Looks up and predicts rates. Keep one for a batch of foods, since it caches."""

    def __init__(self, models: Checkpoints) -> None:
        self._model = models.model(Monitoring.load)
        self._catalogue = models.model(FoodCatalogue.load)
        self._index = SurveyIndex(self._model.counts, models.substances)
        self.last_year = max(each.year for each in self._model.counts.strata)

    def rates(
        self,
        reading: FoodReading | None,
        origin: str | None = None,
        programme: str | None = None,
        top: int = 0,
    ) -> PesticideRates:
        """Return a food's rates, for its `top` commonest residues, or all if that is 0.

        `origin` is a country's name as an answer gives it. If it has too few samples, the counts
        are of every origin, and the prediction is for it. `programme` is "UK", "US", or None for
        the counts of both and a prediction for the UK.
        """
        if programme not in (None, *PROGRAMMES):
            raise InputError(f"There is no programme “{programme}”: choose UK or US.")
        index = self._index
        if not reading or not (subject := index.subject(reading, self._catalogue)):
            return PesticideRates(origin=origin, reason=_NOT_ONE_FOOD)
        asked_for = index.rows(subject, origin, programme)
        choices = [(asked_for, origin), (index.rows(subject, None, programme), None)]
        if _ORGANIC.intersection(words(reading.text)):
            choices.insert(0, (index.rows(subject, None, programme, organic=True), None))
        enough = (each for each in choices if index.samples(each[0]) >= FEWEST_SAMPLES)
        monitored = next((index.monitored(*each, top) for each in enough), None)
        predicted = None
        if index.samples(asked_for) < ENOUGH_SAMPLES and not (monitored and monitored.organic):
            predicted = self._predictor.rates(subject, origin, programme or "UK", top)
        reason = f"The surveys have too few samples of {subject.name}, or of any close relative."
        reason = "" if monitored or predicted else reason
        return PesticideRates(
            subject.food, subject.stated_form, origin, monitored, predicted, reason
        )

    def breaches(self, reading: FoodReading, origin: str | None) -> tuple[str, Monitored] | None:
        """Return a food's name and the residues that were over a limit, if it was surveyed.

        The samples are those from the origin if there are enough, and else from every origin.
        """
        if subject := self._index.subject(reading, self._catalogue):
            for own in dict.fromkeys((origin, None)):
                rows = self._index.rows(subject, own)
                if self._index.samples(rows) >= FEWEST_SAMPLES:
                    return _name(subject, own), self._index.monitored(rows, own, breaches_only=True)
        return None

    def breach_rates(
        self, queries: Sequence[tuple[FoodReading, str | None]]
    ) -> list[BreachRate | None]:
        """Return the rate for each reading and origin: the UK's count, a prediction, or None."""
        subjects = [(self._index.subject(x, self._catalogue), origin) for x, origin in queries]
        rates: dict[tuple[SurveyedFood | None, str | None], BreachRate] = {}
        unsurveyed = []
        for subject, origin in dict.fromkeys(subjects):
            if not subject:
                continue
            rows = self._index.rows(subject, origin, "UK")
            if self._index.samples(rows) >= ENOUGH_SAMPLES:
                count = self._index.count(rows)
                rate = count.over_limit / count.samples
                rates[subject, origin] = BreachRate(rate, _name(subject, origin), count)
            else:
                unsurveyed.append((subject, origin))
        if unsurveyed:
            for query, rate in self._predictor.breach_rates(unsurveyed, "UK").items():
                rates[query] = BreachRate(rate, _name(*query), None)
        return [rates.get(each) for each in subjects]

    @cached_property
    def _predictor(self) -> RatePredictor:
        return RatePredictor(self._model, self._index, self._catalogue)


def _name(subject: SurveyedFood, origin: str | None) -> str:
    return f"{subject.name} from {origin}" if origin else subject.name
