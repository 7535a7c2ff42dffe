import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.vocabulary.hazards import adjective_first, hazard_name, hazards_in_subject, split_hazards


@pytest.mark.parametrize(
    ("cell", "hazards"),
    [
        ("", []),
        ("2,4-D  ,acetamiprid  ", ["2,4-D", "acetamiprid"]),
        ("acetamiprid  ,2,4-D  ", ["acetamiprid", "2,4-D"]),
        ("lead  migration,2,4-D  ", ["lead migration", "2,4-D"]),
        ("Sudan 4  ,3-MCPD  ", ["Sudan 4", "3-MCPD"]),
        ("lead *** 2,4-D", ["lead", "2,4-D"]),
        ("N,N-dimethylaniline  ,tin  ", ["N,N-dimethylaniline", "tin"]),
        ("3,3'-diindolylmethane", ["3,3'-diindolylmethane"]),
        ("Salmonella (1 ,4,[5],12:i:-) ,tin", ["Salmonella (1 ,4,[5],12:i:-)", "tin"]),
        (
            "boscalid   - {pesticide residues},linuron  unauthorised substance - {one, two}",
            ["boscalid", "linuron unauthorised substance"],
        ),
    ],
)
def test_split_hazards(cell, hazards):
    assert split_hazards(cell) == hazards


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("chlorpyrifos  unauthorised substance", "chlorpyrifos"),
        ("Carbendazim - unauthorised substance", "Carbendazim"),
        ("unauthorised substance carbendazim", "carbendazim"),
        ("too high content of sulphite", "sulphite"),
        ("sulphite - too high content of", "sulphite"),
        ("sulphite undeclared", "sulphite"),
        ("migration of lead", "lead"),
        ("melamine increasing migration", "melamine"),
        ("high aloin content", "aloin"),
        ("colour Sudan 1", "Sudan 1"),
        ("unauthorised use of colour E 102 - tartrazine", "E 102 - tartrazine"),
        ("residue level above MRL for doxycycline", "doxycycline"),
        ("parasitic infestation with Anisakis", "Anisakis"),
        ("Salmonella spp.", "Salmonella"),
        ("Salmonella enterica ser. Agona", "Salmonella Agona"),
        ("Salmonella enterica subsp. enterica serovar Agona", "Salmonella Agona"),
        ("Salmonella enterica", "Salmonella enterica"),
        ("Salmonella Seremban", "Salmonella Seremban"),
        ("Salmonella typhimurium monophasic (4, 5:i:-)", "Salmonella Typhimurium monophasic"),
        ("Escherichia coli shigatoxin-producing", "Shiga toxin-producing Escherichia coli"),
        ("rupture of the cold chain", "poor temperature control"),
        ("pieces of glass", "glass fragments"),
        ("unauthorised operator", "unauthorised operator"),
        ("unauthorised placing on the market", "unauthorised placing on the market"),
        ("unauthorised placing on the market of betel nuts", "betel nuts"),
        ("glass noodles", "glass noodles"),
        ("high fructose corn syrup", "high fructose corn syrup"),
        ("caramel colour", "caramel colour"),
        ("vitamin A", "vitamin A"),
    ],
)
def test_hazard_name(text, name):
    assert hazard_name(text) == name


@pytest.mark.parametrize(
    ("subject", "hazards"),
    [
        ("Ethylene oxide in sesame seeds from India", ["Ethylene oxide"]),
        ("Migration of melamine from bamboo cups", ["melamine"]),
        ("Lead, cadmium and 2,4-D in tea from China", ["Lead", "cadmium", "2,4-D"]),
        ("Pesticide residues (linuron, boscalid) in leeks", ["linuron", "boscalid"]),
        ("mercury (1.7 mg/kg - ppm) in swordfish", ["mercury"]),
        ("Salmonella (presence in 25 g) in eggs", ["Salmonella"]),
        ("Undeclared milk and egg in biscuits", ["milk", "egg"]),
        ("Piombo nel tè // Lead in tea", ["Lead"]),
        ("Jelly sweets: choking risk", ["choking risk"]),
        ("Chicken from Poland", []),
        ("", []),
    ],
)
def test_hazards_in_subject(subject, hazards):
    assert hazards_in_subject(subject) == hazards


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["2,4-D", "tin", "Sudan 4", "1,3-pentadiene", "lead migration"])))
def test_either_layout_gives_the_list_back(hazards):
    assert split_hazards(" *** ".join(hazards)) == hazards
    assert split_hazards("  ,".join(hazards)) == hazards


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("migration total too high level", "overall migration"),
        ("migration total - too high level {migration}", "overall migration"),
        ("coliforms faecal - too high count of", "faecal coliforms"),
        ("insects dead", "dead insects"),
        ("import - illegal", "illegal import"),
        ("chocolate milk", None),
        ("total", None),
    ],
)
def test_adjective_first(text, name):
    assert adjective_first(text) == name
