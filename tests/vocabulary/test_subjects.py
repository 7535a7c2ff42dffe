import pytest

from core.vocabulary.subjects import origins_in_subject, product_in_subject, scope_of


@pytest.mark.parametrize(
    ("subject", "product", "origins"),
    [
        ("Ethylene oxide in sesame seeds from India", "sesame seeds", ["India"]),
        ("Sudan 1 (3 mg/kg in total) in chilli from Togo, via Malta", "chilli", ["Togo"]),
        ("Histamine in tuna in oil from the Seychelles", "tuna in oil", ["Seychelles"]),
        ("Salmonella in kebab from turkey meat", "kebab from turkey meat", []),
        ("Lead in tea from unknown origin", "tea", []),
        ("Migration of melamine from bamboo cups from Laos", "bamboo cups", ["Laos"]),
        ("Blei in Tee // Lead in tea from Nepal", "Tee // tea", ["Nepal"]),
        ("Missing certificate", "", []),
        ("", "", []),
    ],
)
def test_product_and_origin(subject, product, origins):
    assert product_in_subject(subject) == product
    assert origins_in_subject(subject) == origins


@pytest.mark.parametrize(
    ("kind", "category", "subject", "scope"),
    [
        ("food", "confectionery", "Melamine in sweets", "food"),
        ("", "confectionery", "Konjac in jelly cups", "food"),
        ("food", "food contact materials", "Lead in a teapot", "food contact"),
        ("food contact material", None, "Lead in a teapot", "food contact"),
        ("", None, "Migration of melamine from bamboo cups", "food contact"),
        ("food", "confectionery", "Migration of melamine from bamboo cups", "food contact"),
        ("food", "fats and oils", "Migration of DEHP from lids of jars containing oil", "food"),
        ("food", "ices and desserts", "Migration of ink from cups of custard", "food"),
        ("feed", "fats and oils", "Dioxins in palm oil", "feed"),
        ("food", "pet food", "Salmonella in chews", "feed"),
        ("food", "nuts, nut products and seeds", "Aflatoxins in peanuts for bird feed", "feed"),
        ("food", "eggs and egg products", "Unauthorised feed additive in eggs", "food"),
        ("", "live animals", "Clenbuterol in a horse", "other"),
        ("plant", None, "Pests in seedlings", "other"),
    ],
)
def test_scope(kind, category, subject, scope):
    assert scope_of(kind, category, subject, product_in_subject(subject)) == scope
