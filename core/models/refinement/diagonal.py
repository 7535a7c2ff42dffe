"""The thesis's sequential refinement (chapter 7, Eq. 7.1-7.5) and its naive baseline.

Each function takes a batch of substances and their sequences of observed places, and returns the
prediction made before each observation, with shape (substances, steps, places).
"""

import numpy as np

from core.arrays import Floats, Ints, shares, softmax


def diagonal_updates(
    start: Floats,
    substances: Floats,
    places: Floats,
    sequences: Ints,
    window: int | None,
    learning_rate: float = 0.1,
    regularisation: float = 0.01,
) -> Floats:
    """Gradient descent on the last `window` observations: 1 is online, and None is batch.

    With every weight at 1 the prediction is `start`, so that all methods begin level. That is
    Eq. 7.1 when `start` is the dual encoder's own prediction. The thesis leaves the size of a step
    open. The gradient here is the window's mean, since its sum makes the batch method diverge.
    """
    count, steps = sequences.shape
    weights = np.ones_like(substances)
    predictions = np.empty((count, steps, len(places)), dtype=np.float32)
    observed = np.zeros_like(substances)  # the sum of the window's place vectors
    for step in range(steps):
        predictions[:, step] = softmax(np.log(start) + ((weights - 1) * substances) @ places.T)
        observed += places[sequences[:, step]]
        if window is not None and step >= window:
            observed -= places[sequences[:, step - window]]
        size = min(step + 1, window or steps)
        gradient = substances * (predictions[:, step] @ places - observed / size)
        gradient -= regularisation * (1 / weights - 1)  # Eq. 7.3
        step_size = learning_rate / np.sqrt((step + 1) / 100)
        weights = np.clip(weights - step_size * gradient, 1e-8, 2)  # Eq. 7.5
    return predictions


def naive_updates(start: Floats, sequences: Ints, alpha: float = 0.02) -> Floats:
    """Multiply each observed place's probability by 1 + alpha."""
    seen = np.eye(start.shape[1], dtype=np.float32)[sequences]
    return shares(start[:, None] * (1 + alpha) ** (seen.cumsum(axis=1) - seen))
