"""What classes, legal limits and named foods add for held-out hazards, as tables of a result."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from core.arrays import Bools, Floats, Ints, shares
from core.models import text_embeddings
from core.models.common.metrics import average_precision, cross_entropy, mean_score
from core.models.common.results import ResultRow, ResultTable, Role
from core.models.glossary.model import Glossary
from core.models.places.evaluate.place_scores import bare_name_vectors, nearest_names
from core.models.places.model import PlaceModel
from core.models.records.incident_foods import trained_reader
from core.models.text_foods.class_profiles import ClassProfiles, key_of_name
from core.models.text_foods.combine import with_classes, with_limits, with_mentions
from core.models.text_foods.food_phrases import FoodPhrases
from core.models.text_foods.limited_foods import LegalEntry, LimitedFoods
from core.models.text_foods.mentions import FoodMention, find_mentions
from core.models.text_foods.train import fit_trust, mention_examples
from core.models.text_foods.train_classes import ClassFeatures, predict_from_classes
from core.models.text_foods.train_names import catalogued_hazards, predict_names
from core.models.text_foods.train_phrases import compile_phrases
from core.models.text_foods.trust import MentionTrust, reach_of
from core.models.training_context import TrainingContext
from core.vocabulary.foods import FOODS
from core.vocabulary.names import read_rows

ALL = "MAP, all"
_WRITTEN = Path(text_embeddings.__file__).with_name("descriptions.txt")

_Method = tuple[str, Role, Floats | Sequence[Floats]]  # with its shares (test hazards, foods)


def lead_tables(
    context: TrainingContext, model: PlaceModel, train: Ints, test: Ints
) -> list[ResultTable]:
    """Score the hazards at the positions `test`. `model` and all else learn from `train` alone.

    The last row of the first table is the whole method, and its column `ALL` the main figure.
    """
    truth = context.records.reported[test]
    popularity = shares(shares(context.records.reported[train]).mean(axis=0) + 1e-6)
    phrases = compile_phrases(trained_reader(context), context.knowledge)
    in_training = np.isin(np.arange(len(context.substances)), train)
    trust = fit_trust(list(mention_examples(context, phrases, in_training)))
    law = LimitedFoods.load(context.folder)

    hazards = [context.substances[at] for at in test.tolist()]
    from_classes = predict_from_classes(context, train, ClassFeatures.of(context, test))
    profiles = ClassProfiles.of(tuple(each.id for each in hazards), from_classes)
    best = context.descriptions.reset_index(drop=True).drop_duplicates("substance")
    row_of = dict(zip(best["substance"], best.index, strict=True))
    rows = np.array([row_of.get(at, -1) for at in test.tolist()])
    mentions = [find_mentions(best["text"][row], phrases) if row >= 0 else () for row in rows]
    entries = [law.entries.get(each.id, LegalEntry((), ())) for each in hazards]

    written = np.isin([each.name for each in hazards], [name for name, _ in read_rows(_WRITTEN)])
    real = (rows >= 0) & ~written
    limited = np.array([bool(each.foods) for each in entries])
    residue = np.array([bool({"pesticide", "veterinary"} & {*each.classes}) for each in entries])

    predicted = model.predict(context.text_embeddings[test])
    classed = list(map(with_classes, predicted, (profiles.profile(each.id) for each in hazards)))
    with_law = list(map(with_limits, classed, entries))
    whole = [with_mentions(p, own, trust) for p, own in zip(with_law, mentions, strict=True)]
    from_text = model.predict(context.texts["descriptions"][rows])
    pairs = list(zip(from_text, mentions, strict=True))
    glossary, typed = Glossary.load(context.folder), [each.name for each in hazards]
    bare = model.predict(bare_name_vectors(context, test))
    of_names = _name_profiles(context, train, typed, phrases, trust)

    popular: _Method = ("Popularity", "baseline", [popularity] * len(test))
    named_first: _Method = (
        "The foods that the text names, then popularity",
        "baseline",
        [_then(popularity, _named(own)) for own in mentions],
    )
    names = context.texts["names"]
    nearest = nearest_names(names[test], names[train], context.records.reported[train])
    limited_first = [_then(popularity, [food.id in e.foods for food in FOODS]) for e in entries]
    return [
        _table(
            "A listed substance with no record",
            "The hazards of the first table, each with its name and any description. The "
            "model-written descriptions never say where it was reported. The limits are today's, "
            "so incidents may have prompted some of them. Putting limited and stated foods first "
            "is a rule and not an estimate.",
            truth,
            {
                "all": np.ones(len(test), dtype=bool),
                "real description": real,
                "model-written": written,
                "name only": rows < 0,
            },
            [
                popular,
                named_first,
                ("Nearest names", "baseline", nearest),
                ("Sentence embedding", "variant", predicted),
                ("and classes", "variant", classed),
                ("and legal limits", "variant", with_law),
                ("and the foods that the text names", "ours", whole),
            ],
        ),
        _table(
            "A description alone",
            "The same hazards without name, classes or limits. A description states a food if a "
            "plain name of one follows a word such as “in” or “on”, or if the text is short.",
            truth,
            {
                "real": real,
                "real, states a food": real & [any(m.stated for m in own) for own in mentions],
                "model-written": written,
            },
            [
                popular,
                named_first,
                ("Sentence embedding", "variant", from_text),
                ("and named foods, as learned", "variant", [trust.predict(*x) for x in pairs]),
                ("and stated foods put first", "ours", [with_mentions(*x, trust) for x in pairs]),
            ],
        ),
        _table(
            "A substance with a legal limit",
            "The same hazards, where EU law limits them in some foods and not others.",
            truth,
            {"pesticides and drugs": limited & residue, "contaminants": limited & ~residue},
            [
                ("The limited foods, then popularity", "baseline", limited_first),
                ("Sentence embedding and classes", "variant", classed),
                ("and legal limits", "ours", with_law),
            ],
        ),
        _table(
            "A bare name that the vocabulary lacks",
            "The same hazards, as if typed without a description. A chemical hazard in EFSA's "
            "catalogue has a profile, from its classes and any public description.",
            truth,
            {"in a taxonomy": np.array([bool(glossary.classes(each.name)) for each in hazards])},
            [
                popular,
                ("Nearest names", "baseline", nearest),
                ("Name alone", "variant", model.predict(names[test])),
                ("and classes", "variant", bare),
                ("and its profile", "ours", list(map(with_classes, bare, of_names))),
            ],
        ),
    ]


def _name_profiles(
    context: TrainingContext,
    train: Ints,
    names: Sequence[str],
    phrases: FoodPhrases,
    trust: MentionTrust,
) -> list[Floats | None]:
    """Return each name's profile, or None for one that EFSA's catalogue lacks."""
    keys = tuple(map(key_of_name, names))
    profiles = ClassProfiles.of(keys, predict_names(context, train, names, phrases, trust))
    catalogued = set(map(key_of_name, catalogued_hazards(context.knowledge)))
    return [profiles.profile(key) if key in catalogued else None for key in keys]


def _table(
    title: str, note: str, truth: Ints, groups: Mapping[str, Bools], methods: Sequence[_Method]
) -> ResultTable:
    """Score each method by MAP in each group of hazards, and by other measures in the first."""
    groups = {name: group for name, group in groups.items() if group.any()}
    rows = []
    for name, role, each in methods:
        precision, losses = (f(np.array(each), truth) for f in (average_precision, cross_entropy))
        scores = {f"MAP, {key}": mean_score(precision[group]) for key, group in groups.items()}
        for key, group in list(groups.items())[:1]:
            scores[f"Cross-entropy, {key}"] = mean_score(losses[group])
            if group.all():
                first = np.argsort(-np.array(each), axis=1, kind="stable")[:, :5]
                found = np.take_along_axis(truth, first, axis=1).sum(axis=1) > 0
                scores["Reported food in the first five"] = mean_score(found)
        rows.append(ResultRow(name, role, scores))
    sizes = ", ".join(str(group.sum()) for group in groups.values())
    return ResultTable(title, rows, f"{sizes} hazards. {note}")


def _named(mentions: Sequence[FoodMention]) -> Bools:
    masks = [reach_of(each.foods)[0] for each in mentions if not each.denied]
    return np.any([np.zeros(len(FOODS), dtype=bool), *masks], axis=0)


def _then(popularity: Floats, first: Bools | Sequence[bool]) -> Floats:
    """Rank some foods above all others, and each of the two sets by popularity."""
    return shares(popularity + popularity.max() * np.array(first))
