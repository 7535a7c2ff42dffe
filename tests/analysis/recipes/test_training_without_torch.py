import subprocess
import sys

from core import paths

CODE = """
from importlib.machinery import PathFinder
find, absent = PathFinder.find_spec, ("torch", "transformers", "sklearn")
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)

from types import SimpleNamespace
from core.analysis.recipes.training import train_recipe_model
from core.errors import InputError
from core.sources.recipes import Recipe

recipes = [
    Recipe("", (f"{main} {first}x {second}y",), "Cook.", label=label, row=1)
    for main, label in (("leek", "soup"), ("sugar", "cake"))
    for first in "abcde" for second in "fgh"
]
file = SimpleNamespace(recipes=recipes, rejected=())
trained = train_recipe_model(file)
print(list(trained.validation), trained.accuracy)
try:
    train_recipe_model(file, "gcn")
except InputError as error:
    print(error)
"""


def test_a_classifier_trains_without_the_training_packages():
    printed = subprocess.check_output([sys.executable, "-c", CODE], cwd=paths.ROOT, text=True)
    assert printed.startswith("['linear'] 1.0\nThe Text-GCN needs torch")
