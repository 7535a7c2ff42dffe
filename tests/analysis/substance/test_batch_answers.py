import pickle

import numpy as np
import pytest

from core.analysis.substance.answer import CategoryShare
from core.analysis.substance.predictions import BLOCK
from core.analysis.substance.ranking import Ranking
from core.vocabulary.query import Query


def test_each_row_of_a_batch_gets_the_answer_that_it_gets_alone(analyst):
    analyst.observe("Sudan I", "paprika")
    syrup = Query(text="A sweet syrup that is made from birch sap, and is used in candy.")
    known = [each.name for each in list(analyst.models.substances)[::700]]
    dye = Query("Velmora red", "A red azo dye for waxes. " * 6 + "It was found in chilli powder.")
    new = [syrup, dye, "solvent red 311", "solvent red 312", "florpyrax"]
    queries = ["MOAH", "qwrtzp xkcdv", *known, "Sudan I", *new, "E9999"]
    assert len(queries) > 2 * BLOCK
    answers = list(analyst.substances(queries))
    assert {answer.subject.status for answer in answers} == {"known", "inferred", "abstained"}
    assert answers == [analyst.substance(query) for query in queries]  # to the last digit


def test_an_answer_totals_the_records_of_its_rows(analyst):
    answer = analyst.substance("tartrazine")
    assert answer.declared == sum(shelf.declared for shelf in answer.shelves) > 0
    assert answer.reported == sum(food.reported for food in answer.foods) > 0


def test_a_ranking_behaves_as_the_tuple_of_its_rows():
    labels = [("a",), ("b",), ("c",)]
    ranking = Ranking(CategoryShare, labels, np.array([0.25, 0.5, 0.25]), np.array([1, 2, 3]))
    rows = CategoryShare("b", 0.5, 2), CategoryShare("a", 0.25, 1), CategoryShare("c", 0.25, 3)
    assert ranking == rows == pickle.loads(pickle.dumps(ranking))
    assert ranking != rows[:2]
    assert (len(ranking), hash(ranking), repr(ranking)) == (3, hash(rows), repr(rows))
    for index in 0, -1, slice(2), slice(None, None, -1), slice(5, 9):
        assert ranking[index] == rows[index]
    assert type(ranking[0].reported) is int
    with pytest.raises(IndexError):
        ranking[3]
