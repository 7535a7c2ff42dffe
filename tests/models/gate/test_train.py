import numpy as np

from core.arrays import softmax
from core.models.gate.train import fit_network


def test_the_joined_network_reads_unscaled_inputs():
    random = np.random.default_rng(0)
    kinds = np.arange(1200) % 4
    vectors = random.normal(size=(1200, 3)) / 10
    features = 500 + 40 * np.eye(4)[kinds] + random.normal(size=(1200, 4))
    network, validation = fit_network(vectors, features, kinds, seed=0)
    probabilities = softmax(network(np.hstack([vectors, features])))
    assert (probabilities.argmax(axis=1) == kinds).all()
    np.testing.assert_allclose(probabilities[:, 0], validation, atol=0.1)
