from core.models.limits.analytes import analyte_of
from core.models.limits.profiles import TermFacts, profile_of
from core.models.limits.scopes import Coverage, ScopeRow, Scopes

SCOPES = Scopes(
    [
        ScopeRow("fish", "fresh-fish", unless=("atlantic", "sorted")),
        ScopeRow("atlantic", "fresh-fish ATLANTIC"),
        ScopeRow("surely atlantic", "ATLANTIC!"),
        ScopeRow("sorted", "FISH", "if sorted", special=True),
    ],
    {"fresh-fish": "FISH raw"},
)


def covering(sure, possible=(), forms=()):
    return SCOPES.covering(profile_of(TermFacts("", sure, possible), forms))


def test_an_exception_removes_the_general_point():
    assert set(covering(("FISH", "ATLANTIC"))) == {"atlantic", "surely atlantic", "sorted"}


def test_a_special_use_leaves_the_general_point_unconditional():
    assert covering(("FISH",))["fish"] == Coverage()


def test_a_broad_name_makes_both_points_conditional():
    found = covering(("FISH",), ("ATLANTIC",))
    assert found["fish"].condition
    assert found["atlantic"].condition
    assert "surely atlantic" not in found


def test_an_unknown_form_counts_as_processing():
    assert "fish" in covering(("FISH",), forms=["frozen"])
    assert "fish" not in covering(("FISH",), forms=["irradiated"])


def test_a_residue_definition_names_its_parent_and_no_near_substance():
    assert analyte_of("Chlorpyrifos-methyl (R) (F)").names == ("Chlorpyrifos-methyl",)
    assert analyte_of("Heptachlor epoxide").names == ("Heptachlor epoxide",)
    assert analyte_of("Carbendazim and benomyl (sum of benomyl and ...)").parts == ("benomyl",)
