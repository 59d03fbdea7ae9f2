from pathlib import Path

import pytest

from experiments.mongodb import tagged
from scanner.errors import DataError
from scanner.slots.bounds import read_bounds
from scanner.slots.frames import Filled, Normaliser
from scanner.slots.rules import read_rules

RULES = read_rules(Path(__file__).parents[2] / "data" / "slots" / "rules.toml")


def frame(marked, knows=None):
    parse = tagged(marked)
    segments = [Filled(segment.types[0], segment.start, segment.end) for segment in parse.segments]
    return Normaliser(RULES, ["restaurant", "far", "sans", "不要"], knows).frame(parse.text, segments)


def logic(marked):
    found = frame(marked)
    assert not found.unplaced
    return " & ".join("|".join("-" * slot.negated + slot.value for slot in group) for group in found.groups)


def test_the_posters_request():
    found = frame("«Price Cheap» «Cuisine italian» restaurants in «City doha» with «Amenity take-out»")
    assert found.values() == {
        "Price": ["low"],
        "Cuisine": ["italian"],
        "City": ["doha"],
        "Amenity": ["carry out"],
    }


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("«Price very cheap prices»", "low"),
        ("«Price $$» «Cuisine thai food»", "medium & thai"),
        ("«Amenity to go» in «City kansas city»", "carry out & kansas city"),
        ("«Cuisine thai» or «Dish pizza» in «City doha»", "thai|pizza & doha"),
        ("«Cuisine thai», «Cuisine greek» or «Cuisine french»", "thai|greek|french"),
        ("«Cuisine thai»/«Cuisine greek»", "thai|greek"),
        ("«Amenity wifi» and «Amenity parking»", "wifi & parking"),
        ("not too «Price expensive» «Cuisine thai»", "-high & thai"),
        ("«Price not too expensive»", "-high"),
        ("i don’t want «Cuisine thai» or «Cuisine greek» in «City doha»", "-thai & -greek & doha"),
        ("neither «Cuisine thai» nor «Cuisine greek»", "-thai & -greek"),
        ("without «Amenity wifi» and «Amenity parking»", "-wifi & -parking"),
        ("no «Amenity wifi», «Amenity parking» or «Amenity delivery»", "-wifi & -parking & -delivery"),
        ("no «Amenity wifi» but «Amenity parking»", "-wifi & parking"),
        ("anything but «Cuisine thai»", "-thai"),
        ("«Amenity non-smoking»", "-smoking"),
        ("«Cuisine thai» or not «Price pricey»", "thai|-high"),
        ("«Restaurant_Name No Name Cafe»", "No Name Cafe"),
        ("no more than «Rating 3 stars»", "no more than 3"),
        ("not over «Rating 3 stars»", "-over 3"),
        ("«Rating 3» or more stars", "3 or more"),
        ("from «Rating 3» to «Rating 4 stars»", "from 3 to 4"),
        ("«Cuisine thai» between «Rating 3» and «Rating 4»", "thai & between 3 and 4"),
        ("«Rating 3»-«Rating 4»", "3-4"),
        ("at -«Cold 5» for .«Share 5», so.«Size 2»", "-5 & .5 & 2"),
        ("«Cuisine thai» -«Amenity wifi» - «City doha»-«Price cheap»", "thai & -wifi & doha & low"),
        ("«Cuisine thai or greek»", "thai|greek"),
        ("«Amenity no wifi or parking»", "-wifi & -parking"),
        ("«Restaurant_Name Now or Never»", "Now or Never"),
    ],
)
def test_slots_are_normalised_negated_and_joined(marked, expected):
    assert logic(marked) == expected


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("«Amenity smoking» is not for me", "not"),
        ("not only «Cuisine thai»", "not"),
        ("not «Amenity without wifi»", "not"),
        ("no «Amenity smoking» and «Amenity wifi»", "no"),
        ("except «Price cheap» «Cuisine thai» places", "except"),
        ("«Price cheap» «Cuisine thai» or «Price fancy» «Cuisine greek»", "or"),
        ("«Price cheap» food or «Dish pizza»", "or"),
        ("«Cuisine thai» with a Metro", "Metro"),
        ("outside «City doha»", "outside"),
        ("far from «City doha»", "far"),
        ("sans «Amenity wifi»", "sans"),
        ("不要«Cuisine 川菜»", "不"),
    ],
)
def test_a_word_that_may_change_the_meaning_is_reported(marked, word):
    assert frame(marked).unplaced == [word]


def test_a_negator_that_is_part_of_a_known_value_stays():
    found = frame("«Amenity no smoking»", knows=lambda label, words: words == "no smoking")
    assert found.values() == {"Amenity": ["no smoking"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("four stars", (("equal", 4),)),
        (">= 4.5", (("at_least", 4.5),)),
        ("4+ stars", (("at_least", 4),)),
        ("under $1,000", (("less", 1000),)),
        ("no more than 20", (("at_most", 20),)),
        ("10-20", (("at_least", 10), ("at_most", 20))),
        ("between 2 and 3 stars", (("at_least", 2), ("at_most", 3))),
        ("$10 - $20", (("at_least", 10), ("at_most", 20))),
        ("4/5 stars", None),
        ("5 miles", None),
        ("high", None),
    ],
)
def test_bounds(text, expected):
    assert read_bounds(text, "equal", lambda word: word == "stars") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[slots.A]\nvalues.x = "take out"\nvalues.y = "Take-out"', "stands for both"),
        ('[slots.A]\nfield = "$where"', "cannot be the name of a field"),
        ('[slots.A]\nproperty = ["a", "b"]\nfield = "c"', "one field for each"),
        ('[slots.A]\nvalue = "x"', "unknown field"),
        ("[slots.Price]\n[slots.price]", "the same slot"),
        ('[slots.A]\nvalues.x = ""', "is empty"),
    ],
)
def test_a_faulty_rules_file_is_refused(tmp_path, content, message):
    (tmp_path / "rules.toml").write_text(content)
    with pytest.raises(DataError, match=message):
        read_rules(tmp_path / "rules.toml")
