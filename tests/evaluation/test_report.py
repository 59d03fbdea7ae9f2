import pytest

import scanner
from scanner.evaluation.metrics import answer_f1, first_is_right, same_answer


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (["Lima", "lima", "Quito"], ["QUITO", "Lima"], True),
        ([1 / 3], [0.33333333], True),
        ([1000], ["1,000"], True),
        ([10_000_000], [10_000_001], False),
        ([True], ["yes"], True),
        ([True], [1], False),
        ([["a", 1]], [["A", 1.0]], True),
        (["a"], ["a", "b"], False),
        ([], [], True),
        (["Côte d'Ivoire"], ["Co\u0302te\u00a0d’Ivoire"], True),
        ([["a", 1 / 3]], [["b", 1 / 3]], False),
    ],
)
def test_answers_are_compared_as_sets(first, second, same):
    assert same_answer(first, second) is same
    assert same_answer(second, first) is same


@pytest.mark.parametrize(
    ("found", "gold", "f1", "hit"),
    [
        (["a", "b", "B"], ["b", "c", "d"], 0.4, False),
        (["A"], ["a", "b", "c"], 0.5, True),
        ([1 / 3, 5], [0.33333333, 6], 0.5, True),
        ([], ["a"], 0, False),
        (["a"], [], 0, False),
        ([], [], 1, True),
    ],
)
def test_partial_credit(found, gold, f1, hit):
    assert (answer_f1(found, gold), first_is_right(found, gold)) == (f1, hit)


def test_long_answers_are_not_compared_pair_by_pair():
    gold = [[2020, 1 + number / 7] for number in range(10_000)]
    rounded = [[year, round(value, 7)] for year, value in gold]
    assert same_answer(rounded, gold)
    assert answer_f1([[year, -value] for year, value in gold[:5000]] + rounded[5000:], gold) == 0.5


def test_a_refusal_is_wrong_even_where_the_answer_is_empty(tiny):
    examples = [
        {"question": "area of Corv", "funql": "area_1(islandid('Corv'))"},
        {"question": "towns on Arra", "answer": ["esk", "dunn"]},
        {"question": "area of Brel", "funql": "area_1(islandid('Arra'))"},
        {"question": "towns with a zeppelin", "answer": []},
    ]
    report = scanner.evaluate(tiny / "model", examples=examples)
    assert report.scores == {
        "examples": 4,
        "exact_match": 50,
        "denotation_accuracy": 50,
        "non_empty_accuracy": 66.67,
        "f1": 50,
        "hits_at_1": 50,
        "coverage": 75,
        "precision": 66.67,
    }
    assert [error.question for error in report.errors] == ["area of Brel", "towns with a zeppelin"]
