import pytest

from scanner.parsers.graph.rules import Rule, copying_rules, learn_rules
from scanner.parsers.graph.words import cut, features


@pytest.mark.parametrize(
    ("text", "label", "other", "made"),
    [
        ("Canceling", "_cancel_v_1", "Sending", "_send_v_1"),
        ("making", "make-01", "taking", "take-01"),
        ("150%", "150%", "3.5", "3.5"),
        ("New York", "New York", "Oslo", "Oslo"),
    ],
)
def test_a_rule_carries_over_to_another_text(text, label, other, made):
    rule = copying_rules(text, label)[0]
    assert (rule(text), rule(other)) == (label, made)


@pytest.mark.parametrize(("text", "label"), [("a", "cat"), ("15", "150"), ("1500", "150"), ("went", "go-02")])
def test_a_chance_likeness_is_no_copy(text, label):
    assert copying_rules(text, label) == ()


def test_a_rule_needs_three_words():
    uses = [(f"{verb}ed", f"{verb}-01", False) for verb in ("walk", "talk", "jump")]
    rules = learn_rules([*uses, ("lost", "lose-02", False)])
    assert rules == [Rule(copies=True, ending="ed", suffix="-01"), Rule("lose-02")]


def test_words_keep_punctuation_and_split_clitics_and_chinese():
    words = ["I", "do", "n't", "owe", "Fröbe", "'s", "1,200.50", "!", "三", "个"]
    assert cut("I don't owe Fröbe's 1,200.50!三个").words == words
    assert cut("有(1/6)的", r"\(\d+/\d+\)").words == ["有", "(1/6)", "的"]


def test_numbers_are_ranked_within_their_text():
    assert [row[2] for row in features(cut("3 40 7"), pairs=False)[1:-1]] == [
        "e rank 2",
        "e rank 0",
        "e rank 1",
    ]
