"""What is known of a substance with few records: its classes, its limits and its text's foods."""

from dataclasses import dataclass

from core.analysis.substance.identify import Subject
from core.analysis.substance.predictions import reported_under
from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.models.refinement.forecast import known_foods
from core.models.text_foods.class_profiles import ClassProfiles, key_of_name
from core.models.text_foods.combine import with_classes, with_limits, with_mentions
from core.models.text_foods.food_phrases import FoodPhrases
from core.models.text_foods.limited_foods import LegalEntry, LimitedFoods
from core.models.text_foods.mentions import FoodMention, find_mentions
from core.models.text_foods.trust import MentionTrust
from core.vocabulary.hazard_families import member_positions
from core.vocabulary.query import opening

FEW_INCIDENTS = 5  # from here on, a substance's own record says more than these leads do
NAMED, DENIED, LIMITED = "named in the text", "denied in the text", "has a legal limit"


@dataclass(frozen=True, slots=True)
class Leads:
    """The evidence that moved a prediction, other than records and the sentence embedding."""

    text: str = ""  # the part of the description that was read
    mentions: tuple[FoodMention, ...] = ()  # of foods, with their positions in `text`
    law: LegalEntry | None = None

    @property
    def shown(self) -> tuple[FoodMention, ...]:
        """The mentions worth showing. One such as "salt" in "a sodium salt" has little weight."""
        return tuple(each for each in self.mentions if each.stated or each.placed or each.denied)

    @property
    def limited(self) -> tuple[str, ...]:
        """The ids of the foods in which EU law sets a limit for the substance."""
        return self.law.foods if self.law else ()

    def reasons(self) -> dict[str, tuple[str, ...]]:
        """Map a food's id to those of `LIMITED`, `NAMED` and `DENIED` that hold for it."""
        denials_first = sorted(self.shown, key=lambda each: not each.denied)
        in_text = {
            food: DENIED if each.denied else NAMED for each in denials_first for food in each.foods
        }
        reasons: dict[str, tuple[str, ...]] = dict.fromkeys(self.limited, (LIMITED,))
        return reasons | {food: (*reasons.get(food, ()), why) for food, why in in_text.items()}


def predict_foods(
    subject: Subject, predicted: Floats, models: Checkpoints
) -> tuple[Floats, Floats, Leads]:
    """Return a subject's shares of `FOODS` without its leads, those with them, and the leads.

    `predicted` holds the food model's shares (foods,).
    """
    law = None
    if subject.substance and (at := subject.position) is not None:
        records, key = models.records, subject.substance.id
        reported = reported_under(at, models)
        if not records.incidents[reported]:
            predicted = with_classes(predicted, models.model(ClassProfiles.load).profile(key))
        predicted = known_foods(predicted, reported, models.substances, records.reported)
        if records.incidents[[at, *member_positions(at, models.substances)]].sum() >= FEW_INCIDENTS:
            return predicted, predicted, Leads()
        law = models.model(LimitedFoods.load).entries.get(key)
    elif subject.classes:
        profile = models.model(ClassProfiles.load).profile(key_of_name(subject.query.name))
        predicted = with_classes(predicted, profile)
    text = opening(subject.query.text)
    mentions = find_mentions(text, models.model(FoodPhrases.load)) if text else ()
    foods = with_limits(predicted, law) if law else predicted
    if mentions:
        foods = with_mentions(foods, mentions, models.model(MentionTrust.load))
    return predicted, foods, Leads(text, mentions, law)
