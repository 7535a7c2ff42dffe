"""`foodrisk recipes`, which groups the commands on recipes."""

from core.cli import recipe_classify, recipe_duplicates
from core.cli.console import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("recipes", help="classify recipes, or find duplicates")
    jobs = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    recipe_classify.register(jobs)
    recipe_duplicates.register(jobs)
