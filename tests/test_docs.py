"""The manual's examples run, and its links, JSON keys and names of buttons exist."""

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
# For each entry of the JSON reference, a command that fills all of its lists.
JSON_COMMANDS = {
    "substance": "substance melamine",
    "food": "food grapes",
    "limit": "limit lead --in cinnamon",
    "label": "label 'Cream, sugar, egg yolks, anchovies'",
    "substitutes": "substitutes carmine",
    "substitutes --whole-foods": "substitutes bacon --whole-foods",
    "screen": "screen spices.csv",
    "alerts": "alerts --list spices --since 2024-07-01",
    "import": "import lab.xlsx",
    "observations list": "observations list",
    "observations plan": "observations plan melamine",
    "review record": "review record lead --in shark --verdict unsure --reason None",
    "review list": "review list",
    "review queue": "review queue --in shark --top 1",
    "review agreement": "review agreement",
    "export": "export workspace.zip",
    "nutrition": "nutrition 'Lentil soup'",
    "recipes classify": "recipes classify stew.txt",
    "recipes duplicates": "recipes duplicates ours.csv new.csv",
}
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


def keys_of(value):
    if isinstance(value, dict):
        return set(value) | keys_of(list(value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def test_the_documented_json_keys_are_printed(files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    text = (paths.ROOT / "docs" / "reference" / "json.md").read_text("utf-8")
    # An entry's first sentence lists its keys.
    entries = dict(re.findall(r"^- \*\*(.+?)\*\*[^:]*:(.+?)\.\s", text, re.DOTALL | re.MULTILINE))
    assert set(entries) == set(JSON_COMMANDS)
    missing = {}
    for entry, command in JSON_COMMANDS.items():
        assert main([*shlex.split(command), "--json"]) == 0, command
        printed = keys_of(json.loads(capsys.readouterr().out))
        missing[entry] = set(re.findall(r"`(\w+)`", entries[entry])) - printed
    assert not {entry: keys for entry, keys in missing.items() if keys}


def test_the_guide_names_what_is_on_the_screen():
    source = "".join(path.read_text("utf-8") for path in paths.ROOT.glob("dashboard/**/*.py"))
    text = " ".join(path.read_text("utf-8") for path in paths.ROOT.glob("docs/guide/*.md"))
    # Bold words with a capital name a page, tab or button, unless they are a sentence.
    names = {
        name for name in re.findall(r"\*\*(.+?)\*\*", text) if re.fullmatch(r"[A-Z].*[^.]", name)
    }
    assert names
    assert not {name for name in names if f'"{name}"' not in source}


def test_every_page_and_image_is_linked():
    linked = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    }
    assert not {*MANUAL, *paths.ROOT.glob("docs/images/*")} - linked
