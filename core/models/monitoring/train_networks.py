"""Fit the networks by beta-binomial likelihood, predicting each survey from earlier years."""

from collections.abc import Sequence

import numpy as np
import torch

from core.arrays import Floats, Ints
from core.models.common.fitting import TrainingOptions, export_network
from core.models.common.network import Network
from core.models.monitoring.examples import survey_outcomes
from core.models.monitoring.features import SurveyEvidence, SurveyFeatures
from core.models.monitoring.model import LOG_CONCENTRATION

# Most residues are never found in most foods. A share of those cells is drawn, and weighted up.
_RARE_LOG_ODDS, _RARE_SHARE = -6.0, 0.1
_BATCH = 1024
# The beta-binomial alone is a poor guide to its own mean, which the log loss pins down.
_LOG_LOSS_WEIGHT = 30.0


def fit_networks(evidence: SurveyEvidence, options: TrainingOptions) -> tuple[Network, Network]:
    """Return the residue and breach networks.

    Each survey is an example twice: as it came, and with its own commodity's surveys hidden.
    """
    outcomes = survey_outcomes(evidence.counts, lambda _: True)
    random = np.random.default_rng(options.seed)
    residues, breaches = [], []
    for unseen in (False, True):
        features = evidence.residue_features(outcomes.targets, unseen=unseen)
        rare = (features.offsets < _RARE_LOG_ODDS) & (outcomes.found == 0)
        weights = np.where(rare, (random.random(rare.shape) < _RARE_SHARE) / _RARE_SHARE, 1)
        residues.append(_cells(features, outcomes.found, outcomes.tested, weights))
        features = evidence.breach_features(outcomes.targets, unseen=unseen)
        weights = np.ones(outcomes.samples.shape)
        breaches.append(_cells(features, outcomes.breaches, outcomes.samples, weights))
    return (
        _fit(residues, options, hidden=16, steps=1500, weight_decay=0.3),
        _fit(breaches, options, hidden=8, steps=300, weight_decay=2.0),
    )


def _cells(features: SurveyFeatures, positive: Ints, tested: Ints, weights: Floats) -> list[Floats]:
    kept = (tested > 0) & (weights > 0)
    arrays = features.values, features.offsets, positive, tested, weights
    return [each[kept].astype(np.float32) for each in arrays]


def _fit(
    cells: Sequence[Sequence[Floats]],
    options: TrainingOptions,
    *,
    hidden: int,
    steps: int,
    weight_decay: float,
) -> Network:
    device = options.start()
    values, offsets, positive, tested, weights = (
        torch.from_numpy(np.concatenate(each)).to(device) for each in zip(*cells, strict=True)
    )
    output = torch.nn.Linear(hidden, 2)
    torch.nn.init.zeros_(output.weight)
    network = torch.nn.Sequential(torch.nn.Linear(values.shape[1], hidden), torch.nn.ReLU(), output)
    optimiser = torch.optim.AdamW(network.to(device).parameters(), weight_decay=weight_decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    least, usual, most = LOG_CONCENTRATION
    for _ in range(steps):
        at = torch.randint(len(values), (_BATCH,), device=device)
        correction, spread = network(values[at]).double().unbind(1)
        logits = (offsets[at] + correction).clamp(-25, 25)
        concentration = (usual + spread).clamp(least, most).exp()
        alpha, beta = logits.sigmoid() * concentration, (-logits).sigmoid() * concentration
        hits, trials = positive[at].double(), tested[at].double()
        likelihood = _log_beta(alpha + hits, beta + trials - hits) - _log_beta(alpha, beta)
        log_loss = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, hits / trials, reduction="none"
        )
        loss = (weights[at] * (_LOG_LOSS_WEIGHT * log_loss - likelihood)).mean()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return export_network(network)


def _log_beta(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    return first.lgamma() + second.lgamma() - (first + second).lgamma()
