"""`foodrisk recipes`, which groups the commands on recipes."""

from core.cli.console import Commands
from core.cli.recipes import classify as recipe_classify
from core.cli.recipes import duplicates as recipe_duplicates


def register(commands: Commands) -> None:
    parser = commands.add_parser("recipes", help="classify recipes, or find duplicates")
    jobs = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    recipe_classify.register(jobs)
    recipe_duplicates.register(jobs)
