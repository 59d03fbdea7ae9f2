import pytest

from experiments import expressiveness
from experiments.own_kb import is_right, same_answer


@pytest.mark.parametrize(
    ("ours", "given", "same"),
    [
        (["St. Louis", "b"], ["B", "st louis", "b"], True),
        (["a"], ["a", "b"], False),
        ([50.843], [50.8449], True),
        ([50.83], [50.84], False),
        ([1000001], [1000002], False),
        (["1970"], [1970], True),
        ([-5], [5], False),
        ([True], [1], False),
        ([["a", 1, None]], [[1.0, "A", "a", ""]], True),
        ([["a", 1], ["b", 2]], [["a", 2], ["b", 1]], False),
    ],
)
def test_answers_are_compared_as_sets(ours, given, same):
    assert same_answer(ours, given) is same


def test_the_answer_with_ties_also_counts():
    assert is_right(["a", "b"], {"answer": ["a"], "answer_with_ties": ["b", "a"]})


def test_funql_reaches_the_answers_to_real_questions(shared_data):
    shared_data("own-kb")
    assert expressiveness.SIZE - len(expressiveness.misses()) >= expressiveness.REQUIRED
