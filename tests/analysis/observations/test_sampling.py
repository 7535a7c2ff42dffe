import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.observations.sampling import samples_needed
from core.errors import InputError


@pytest.mark.parametrize(
    ("prevalence", "confidence", "samples"),
    [(0.05, 0.95, 59), (0.01, 0.95, 299), (0.01, 0.99, 459), (0.1, 0.19, 2), (0.5, 0.875, 3)],
)
def test_known_values(prevalence, confidence, samples):
    assert samples_needed(prevalence, confidence) == samples


@settings(derandomize=True, deadline=None)
@given(st.floats(0.0001, 0.9999), st.floats(0.0001, 0.9999))
def test_it_is_the_least_that_suffices(prevalence, confidence):
    samples = samples_needed(prevalence, confidence)
    assert 1 - (1 - prevalence) ** samples >= confidence - 1e-8
    assert 1 - (1 - prevalence) ** (samples - 1) < confidence


@pytest.mark.parametrize("share", [0, 1, -0.1, 5, float("nan")])
def test_impossible_shares_are_refused(share):
    with pytest.raises(InputError, match="prevalence"):
        samples_needed(share, 0.95)
