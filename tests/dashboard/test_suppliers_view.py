import datetime

from streamlit.testing.v1 import AppTest

from core.analysis.suppliers.material_results import SuppliedMaterial, material_results
from core.workspace.entries import Details


def page(materials, results):
    from dashboard.suppliers.view import show

    show(materials, results)


def test_the_view_leads_with_what_needs_attention_and_draws_every_kind_of_series(analyst):
    for month, level in enumerate((120, 260, 410, 580), start=1):
        details = Details(
            datetime.date(2025, month, 1), 1, level, "µg/kg", supplier="*Acme*", limit=600
        )
        analyst.observe("deoxynivalenol", "wheat", details=details)
    analyst.observe("Salmonella", "wheat", present=False, details=Details(supplier="Baker"))
    materials = [SuppliedMaterial("wheat", foods=("wheat",))]
    results = material_results(
        materials, analyst.database, analyst.models, datetime.date(2025, 6, 1)
    )
    app = AppTest.from_function(page, args=(materials, results), default_timeout=60).run()
    assert "trend towards the limit" in app.warning[0].value
    assert app.dataframe[0].value["Supplier"].tolist() == ["*Acme*", "Baker"]
    app.selectbox[0].select("Baker").run()
    assert not app.exception
    assert app.dataframe[0].value["Substance"].tolist() == ["Salmonella"]
