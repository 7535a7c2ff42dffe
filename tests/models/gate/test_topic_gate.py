import numpy as np
import pytest

from core.errors import CheckpointError
from core.models.common.network import Layer, Network
from core.models.gate.lexicon import GateLexicon
from core.models.gate.model import FILE, REASONS, TextKind, TopicGate


@pytest.fixture
def gate():
    """Its probabilities are the softmax of the vector."""
    lexicon = GateLexicon.count(["salt"], [], ["the"])
    hidden = np.eye(4 + len(lexicon.features("salt")), 4)
    return TopicGate(
        lexicon,
        Network((Layer(hidden, np.zeros(4)), Layer(np.eye(4), np.zeros(4)))),
        np.array([0.2, 0.5]),
    )


def vector(*percent):
    return np.log(percent)


@pytest.mark.parametrize(
    ("text", "percent", "kind"),
    [
        ("salt", (97, 1, 1, 1), TextKind.ON_TOPIC),
        ("salt", (30, 1, 68, 1), TextKind.ON_TOPIC),
        ("salt " * 8, (30, 1, 68, 1), TextKind.OFF_TOPIC),
        ("salt " * 8, (40, 30, 20, 10), TextKind.GIBBERISH),
        ("salt", (10, 1, 88, 1), TextKind.OFF_TOPIC),
        ("salt", (10, 1, 1, 88), TextKind.FOREIGN),
        ("β-HCH", (97, 1, 1, 1), TextKind.ON_TOPIC),
        ("jalapeño", (97, 1, 1, 1), TextKind.ON_TOPIC),
        ("三聚氰胺", (97, 1, 1, 1), TextKind.FOREIGN),
        ("меламин E", (97, 1, 1, 1), TextKind.FOREIGN),
        ("", (97, 1, 1, 1), TextKind.GIBBERISH),
        ("12345 ?!", (97, 1, 1, 1), TextKind.GIBBERISH),
        ("🍕\x00", (97, 1, 1, 1), TextKind.GIBBERISH),
    ],
)
def test_refusal(gate, text, percent, kind):
    assert gate.refusal(text, vector(*percent)) == REASONS.get(kind)


def test_save_and_load(gate, tmp_path):
    gate.save(tmp_path)
    loaded = TopicGate.load(tmp_path)
    np.testing.assert_equal(vars(loaded.lexicon), vars(gate.lexicon))
    np.testing.assert_equal(loaded.network.to_arrays(), gate.network.to_arrays())
    np.testing.assert_equal(loaded.thresholds, gate.thresholds)


@pytest.mark.parametrize("content", [None, b"", b"not a checkpoint", b"\x02" + bytes(7) + b"{}"])
def test_a_missing_or_damaged_file_gets_one_sentence(tmp_path, content):
    if content is not None:
        (tmp_path / FILE).write_bytes(content)
    with pytest.raises(CheckpointError, match="missing or damaged"):
        TopicGate.load(tmp_path)
