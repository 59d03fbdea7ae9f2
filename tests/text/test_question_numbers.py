import pytest

from scanner.text.numbers import find_numbers
from scanner.text.tokens import tokenize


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
    ],
)
def test_numbers_as_people_type_them(text, numbers):
    assert [number.value for number in find_numbers(text, tokenize(text))] == numbers
