from types import SimpleNamespace

import pandas as pd
import pytest

from core.models.common.storage import load_table
from core.models.methods.model import FILE, Methods
from core.models.methods.train import count_methods, method_families


@pytest.mark.parametrize(
    ("text", "families"),
    [
        ("Screened by LC-MS/MS", ["LC-MS"]),
        ("UPLC-ESI-MS of the dye", ["LC-MS"]),
        ("HPLC-UV, then GC-MS", ["GC-MS", "HPLC"]),
        ("GC-combustion-IRMS of the fat", ["isotope-ratio MS"]),
        ("HPTLC plates", ["thin-layer chromatography"]),
        ("ICP-MS of trace metals", ["ICP or atomic spectrometry"]),
        ("DNA barcodes by qPCR", ["PCR or other DNA test"]),
        ("A tasting panel", []),
    ],
)
def test_families(text, families):
    assert method_families(text) == families


def test_only_counts_of_families_ship(tmp_path):
    rows = [
        ("melamine", "milk", "LC-MS/MS in private words"),
        ("melamine", "milk", "HPLC-MS"),
        ("melamine", "wheat", "ELISA"),
        ("melamine", "milk", "private words alone"),
        ("melamine", None, "NMR"),
        ("lead", "milk", None),
    ]
    incidents = pd.DataFrame(rows, columns=["substance", "food", "method"])
    count_methods(SimpleNamespace(incidents=incidents), tmp_path)
    methods = Methods.load(tmp_path)
    assert methods.named("melamine", "milk") == {"LC-MS": 2}
    assert methods.named("melamine", None) == {"LC-MS": 2, "immunoassay": 1}
    assert not methods.named("lead", None)
    assert "private" not in str(load_table(tmp_path / FILE))
