import argparse
from functools import partial

import pytest

from core.cli.uploads import add_reading_options, read_file
from core.errors import InputError
from core.sources.materials import read_materials
from core.sources.tables import Choices, OpenQuestionsError
from core.workspace.database import open_database
from core.workspace.layouts.store import LayoutStore

HEADER = "Vara;Ursprungsort;Deliveries\n"


def read(store, row, **choices):
    return read_materials(HEADER + row, "m.csv", Choices(recall=store.recall, **choices))


def test_choices_hold_for_the_next_file_once_they_are_saved():
    store = LayoutStore(database := open_database())
    choices = {"columns": {"Ursprungsort": "origin"}, "answers": {"material column": "Vara"}}
    first = read(store, "cumin;India;1.200", decimal=",", **choices)
    assert not database.exists()
    store.remember(first.account)
    (mint,) = read(store, "mint;Peru;2.500").materials
    assert (mint.name, mint.origin, mint.lots) == ("mint", "Peru", "2500")
    assert read(store, "mint;Peru;2.500\nsage;Peru;0.5").materials[0].lots == "2.500"
    with pytest.raises(OpenQuestionsError):
        read_materials("Vara;Pris\nmint;1", "m.csv", Choices(recall=store.recall))


def test_a_file_that_needed_no_choice_stores_nothing():
    store = LayoutStore(database := open_database())
    store.remember(read_materials("material\ncumin", "m.csv").account)
    assert not database.exists()


def test_the_command_line_prints_the_account_and_names_the_option(capsys):
    add_reading_options(parser := argparse.ArgumentParser())
    reader = partial(read_materials, HEADER + "cumin;India;1.200", "m.csv")
    with pytest.raises(InputError, match="--decimal point or --decimal comma"):
        read_file(parser.parse_args(["--column", "material=Vara"]), reader)
    assert "material from “Vara”" in capsys.readouterr().err
    options = parser.parse_args(["--answer", "material column=Vara", "--decimal", "comma"])
    assert read_file(options, reader).materials[0].lots == "1200"
