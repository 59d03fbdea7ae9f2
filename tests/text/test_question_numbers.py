import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.text.numbers import find_numbers, read_ordinal
from scanner.text.tokens import name_key, tokenize


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("over 1,000,000", [1e6]),
        ("1.000.000 or 1 000 000", [1e6, 1e6]),
        ("2 million", [2e6]),
        ("1,5 million", [1.5e6]),
        ("2.5bn and 10M", [2.5e9, 1e7]),
        ("between 1k and 2k", [1000, 2000]),
        ("between 1 and 2 million", [1e6, 2e6]),
        ("between 500 and 2 million", [500, 2e6]),
        ("between one hundred and two hundred", [100, 200]),
        ("below -86", [-86]),
        ("below −86 or minus 5", [-86, -5]),
        ("10-20", [10, 20]),
        ("at least three", [3]),
        ("twenty-one", [21]),
        ("two hundred and fifty thousand", [250_000]),
        ("half a million, a million", [5e5, 1e6]),
        ("one and a half million", [1.5e6]),
        ("a quarter of a million or two dozen", [250_000, 24]),
        ("one thousand and fifty", [1050]),
        ("one thousand and two thousand", [1000, 2000]),
        ("two point five million", [2.5e6]),
        ("1'200 or 2 lakh", [1200, 2e5]),
        ("$1.2m, 5 m or 2 grand", [1.2e6, 5, 2000]),
        ("5 grand prix wins", [5]),
        ("below -$10", [-10]),
        ("$5-$30 or $5 -$30", [5, 30, 5, 30]),
        ("1-2k or 1 to 2 million", [1000, 2000, 1e6, 2e6]),
        ("3/4, 1 1/2, ½ or 2½", [0.75, 1.5, 0.5, 2.5]),
        ("the top 5 100 m times", [5, 100]),
    ],
)
def test_numbers_as_people_type_them(text, numbers):
    assert [number.value for number in find_numbers(text, tokenize(text))] == numbers


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("5-30", "low high"),
        ("5+ or 2+3", "least alone alone"),
        ("10:30", "part part"),
        ("on 3/4", "part part"),
        ("555-0103", "part part"),
        ("03/04/2025", "part part part"),
        ("the 1990s", "part"),
        ("€1.200 or $1.200", "part alone"),
    ],
)
def test_a_number_with_a_mark_against_it_does_not_stand_alone(text, roles):
    assert [number.role for number in find_numbers(text, tokenize(text))] == roles.split()


def test_ordinals():
    found = [
        read_ordinal(name_key(text).split(), 0) for text in ("sixth", "21st", "twenty-first", "20", "twenty")
    ]
    assert found == [(6, 1), (21, 2), (21, 2), None, None]


@given(
    st.lists(st.sampled_from("1|20|300|½|²|٣|-|/|+|$|.|,|'|s|k| | a | half | and | point | two ".split("|")))
)
def test_numbers_lie_in_order_among_the_tokens(pieces):
    tokens = tokenize(text := "".join(pieces))
    edges = [edge for number in find_numbers(text, tokens) for edge in (number.start, number.end)]
    assert edges == sorted(edges) and all(edge <= len(tokens) for edge in edges)
