"""The kind of hazard that a substance is, which decides the law that applies to a find of it."""

import numpy as np

from core.models.checkpoints import Checkpoints
from core.models.hazards.hazard_kinds import KINDS, UNKNOWN, stated_kinds
from core.models.hazards.model import HazardModel
from core.vocabulary.substances import Substance


def stated_kind(substance: Substance, models: Checkpoints) -> str:
    """The kind of hazard that its name or its notifications state, or "" if neither does."""
    kind = int(stated_kinds([substance.name], np.zeros(0, dtype=int), [])[0])
    if kind == UNKNOWN and (position := models.substances.position(substance.id)) is not None:
        stated = models.model(HazardModel.load).basis.kinds
        if position < len(stated):  # an import may have added substances
            kind = int(stated[position])
    return "" if kind == UNKNOWN else KINDS[kind]
