import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.text.english import comparative, participle, plural, root, stem, superlative, third_person
from scanner.text.tokens import name_key, tokenize


@pytest.mark.parametrize(
    ("spellings", "key"),
    [
        (["Fröbe", unicodedata.normalize("NFD", "Fröbe"), "frobe", "FROBE"], "frobe"),
        (["St. Louis?", "st louis", "“St. Louis”"], "st louis"),
        (["Texas's", "texas’s"], "texas s"),
        (["U.S.A.", "usa"], "usa"),
        (["don't", "don’t", "do not"], "do not"),
        (["Trinidad & Tobago", "trinidad and tobago"], "trinidad and tobago"),
        (["Łódź", "lodz"], "lodz"),
    ],
)
def test_spellings_share_a_key(spellings, key):
    assert {name_key(spelling) for spelling in spellings} == {key}


@given(st.text(max_size=40))
def test_tokens_lie_in_order_within_the_text(text):
    edges = [edge for token in tokenize(text) for edge in (token.start, token.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    "words", ["city cities", "border borders bordering bordered", "run runs running", "neighbour neighbors"]
)
def test_inflections_share_a_stem(words):
    assert len(set(map(stem, words.split()))) == 1


@pytest.mark.parametrize(("words", "operator"), [("note notes noted", "not"), ("mine mines mining", "min")])
def test_no_noun_has_an_operator_for_its_stem(words, operator):
    (shared,) = set(map(stem, words.split()))
    assert shared != stem(operator)


@pytest.mark.parametrize("words", ["owe owes owed owing", "tie ties", "buy bought buying", "person people"])
def test_short_and_irregular_words_share_a_root(words):
    assert len(set(map(root, words.split()))) == 1


def test_a_sign_that_ends_a_short_word_is_kept():
    names = ["A+", "A-", "A", "C#", "C++", "AB+"]
    assert [name_key(f"grade {name}?") for name in names] == [f"grade {name.lower()}" for name in names]
    assert name_key("x-ray of a pre-war B+C") == "x ray of a pre war b c"


def test_degree_is_kept():
    assert len({stem("large"), stem("larger"), stem("largest")}) == 3


def test_word_forms():
    assert list(map(plural, ["city", "head of state", "person"])) == ["cities", "heads of state", "people"]
    assert list(map(third_person, ["are in", "touch", "have"])) == ["is in", "touches", "has"]
    assert list(map(participle, ["run through", "lie in", "are in"])) == ["running through", "lying in", "in"]
    assert (comparative("big"), superlative("populous")) == ("bigger", "most populous")
