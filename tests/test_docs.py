"""The manual's commands and Python run, and its links lead somewhere."""

import json
import re
import shlex
import shutil

import pandas as pd
import pytest

from core import paths
from core.cli.main import build_parser, main

MANUAL = sorted((paths.ROOT / "docs").rglob("*.md"))
PAGES = [*sorted(paths.ROOT.glob("*.md")), paths.ROOT / "checkpoints" / "README.md", *MANUAL]
every_page = pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: page.relative_to(paths.ROOT).as_posix()
)

# These never end, or need the training data or the network.
ONLY_PARSED = {"serve", "train", "evaluate", "update"}
STEW = "Ingredients: 500 g beef, 2 onions, 3 carrots. Brown the beef, add the rest and simmer."


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The files that the examples name."""
    folder = tmp_path_factory.mktemp("examples")
    samples = {
        "spices.csv": "core/sources/materials_sample.csv",
        "menus.csv": "core/sources/menus/menus_sample.csv",
        "districts.geojson": "core/sources/menus/menus_sample.geojson",
        "diary.csv": "core/analysis/meals/diary_sample.csv",
    }
    for name, sample in samples.items():
        shutil.copy(paths.ROOT / sample, folder / name)
    fillings = ["beef", "pork", "chicken", "lamb", "tofu", "bean", "leek", "potato", "fish", "egg"]
    dishes = {"pie": "flour\nbutter\nsalt", "curry": "cumin\nturmeric\nginger"}
    recipes = [
        {
            "title": f"{filling} {dish}",
            "ingredients": f"{filling}\n{rest}",
            "instructions": f"Cook the {filling} with the {rest.split()[0]} until tender.",
            "cuisine": dish,
        }
        for dish, rest in dishes.items()
        for filling in fillings
    ]
    found = {"date": "2025-04-30", "substance": "Sudan I", "food": "cumin"}
    results = [found | {"result": "ND", "lot": lot} for lot in range(20)]
    tables = {
        "foods.csv": [{"name": "rice", "origin": "India"}],
        "specifications.csv": [{"material": "cumin", "substance": "lead", "limit": "0.5 mg/kg"}],
        "outlets.csv": pd.read_csv(folder / "menus.csv").filter(regex="(?i)rest|lat|long"),
        "export.xlsx": [{"date": "2025-04-30", "hazard": "lead", "product": "turmeric"}],
        "lab.xlsx": [*results, found | {"food": "masala mix", "result": "trace"}],
        **dict.fromkeys(["ours.csv", "new.csv"], recipes),
    }
    for name, rows in tables.items():
        table = pd.DataFrame(rows)
        (table.to_csv if name.endswith("csv") else table.to_excel)(folder / name, index=False)
    recipe = {"@type": "Recipe", "recipeIngredient": ["beef", "onion"], "recipeInstructions": STEW}
    (folder / "stew.txt").write_text(STEW)
    (folder / "theirs.json").write_text(json.dumps(recipe))
    return folder


@every_page
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@every_page
def test_examples(page, files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    text = page.read_text("utf-8")
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(block, {})
        for command in re.findall(r"^foodrisk (.+)", block, re.MULTILINE):
            arguments = shlex.split(command, comments=True)
            if arguments[0] in ONLY_PARSED:
                assert build_parser().parse_args(arguments).run
            else:
                assert main(arguments) == 0, f"{command}: {capsys.readouterr().err}"
