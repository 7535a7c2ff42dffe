"""The training step "monitoring"."""

from pathlib import Path

from core.models.food_catalogue.train import build_catalogue
from core.models.monitoring.features import SurveyEvidence
from core.models.monitoring.model import Monitoring
from core.models.monitoring.tally import read_surveys, tally
from core.models.monitoring.train_networks import fit_networks
from core.models.training_context import Metrics, TrainingContext
from core.sources.foodex2 import read_foodex2


def train_monitoring(context: TrainingContext, out: Path) -> Metrics:
    """Count the surveys, fit the networks on all of them, and write both."""
    years = read_surveys(context.data)
    counts = tally(years)
    evidence = SurveyEvidence(counts, build_catalogue(read_foodex2(context.data)))
    Monitoring(counts, *fit_networks(evidence, context.options)).save(out)
    return {
        "samples read": sum(len(year.samples) for year in years),
        "samples counted": int(counts.samples.sum()),
        "foods": len({each.food for each in counts.strata}),
        "residues": len(counts.residues) - 1,
    }
