import numpy as np
import pytest

from core.analysis.map.regions import REGION_COUNTS, map_regions, named_regions
from core.models.atlas.model import LAYOUTS


def test_a_region_is_named_by_what_is_common_in_it_and_rare_elsewhere():
    points = np.repeat([[0, 0], [10, 0], [0, 10], [10, 10]], 10, axis=0)
    terms = [
        *[{"organic", "cheese"}] * 10,
        *[{"organic", "rice"}] * 5,
        *[{"organic", "corn"}] * 5,
        *[{"organic", "salt"}] * 10,
        *({f"only {at}"} for at in range(10)),
    ]
    regions = named_regions(points, terms, [4])
    assert {each.name: (each.x, each.y) for each in regions} == {
        "cheese": (0, 0),
        "corn, rice": (10, 0),
        "salt": (0, 10),
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_shipped_map_has_finer_names_at_each_level(models, layout):
    regions = map_regions(models, layout)
    for level, count in enumerate(REGION_COUNTS):
        assert count / 2 < sum(each.level == level for each in regions) <= count
    for name, word in (("cheddar cheese", "cheese"), ("Salmonella Agona", "salmonella")):
        row = models.substances.position(models.substances.resolve(name).id)
        assert any(word in each.name for each in regions if row in each.members)
