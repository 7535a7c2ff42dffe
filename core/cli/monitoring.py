"""The pesticide rates that `foodrisk food` prints."""

from core.analysis.monitoring import describe_monitoring as wording
from core.analysis.monitoring.answer import PesticideRates
from core.cli import console


def print_rates(rates: PesticideRates) -> None:
    """Print one table of monitored rates and one of predicted rates, where there are any."""
    if monitored := rates.monitored:
        print(wording.monitored_headline(rates, monitored))
        print(*map(wording.survey_sentence, monitored.surveys), sep="\n", end="\n\n")
    if monitored and monitored.residues:
        console.print_table(
            ["", "found in", "found", "tested", "over limit", "last found"],
            (
                [
                    each.substance.name,
                    wording.share(each.found, each.samples),
                    *(f"{count:,}" for count in (each.found, each.samples, each.over_limit)),
                    str(each.last_found),
                ]
                for each in monitored.residues
            ),
        )
    if predicted := rates.predicted:
        print(wording.predicted_headline(rates, predicted))
        print(wording.predicted_basis(predicted), end="\n\n")
    if predicted and predicted.residues:
        console.print_table(
            ["", "predicted in"],
            ([each.name, wording.predicted_share(share)] for each, share in predicted.residues),
        )
    if monitored or predicted:
        print(wording.CAUTION, end="\n\n")
