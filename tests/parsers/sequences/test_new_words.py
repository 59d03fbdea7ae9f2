import pytest

from scanner.parsers.sequences.conditions import utterance_of
from scanner.parsers.sequences.new_words import conditions_among, neighbours_in, respelled
from scanner.text.phrasebook import Phrasebook

BOOK = Phrasebook({"oslo": {"ci": "oslo:_ci"}})
TRAINING = ["cabins that allow cats", "cabins with better seating", "cabins that are not in oslo"]
NEIGHBOURS = neighbours_in(utterance_of(question, BOOK) for question in TRAINING)


def unknown_in(text):
    return [word for word in text.split() if word.lower() not in NEIGHBOURS]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Cabns that alow cats", "cabins that allow cats"),
        ("cabins in olso", "cabins in oslo"),
        ("cabins thatallow cats", "cabins that allow cats"),
        ("cabins that arent in oslo", "cabins that are not in oslo"),
        ("cabins with seatinf", "cabins with seating"),
    ],
)
def test_a_slip_is_mended(typed, meant):
    assert respelled(typed, unknown_in(typed), NEIGHBOURS) == meant


@pytest.mark.parametrize(
    "text",
    [
        "cabins that allow cars",
        "cabins with carts",
        "cabins with better heating",
        "cabins with butter seating",
        "cabins solely in oslo",
    ],
)
def test_another_word_is_not_taken_for_a_slip(text):
    assert respelled(text, unknown_in(text), NEIGHBOURS) == text


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("Hello locate cabins preferably in oslo", []),
        ("cabins that fall in oslo", []),
        ("cabins with Wifi", ["Wifi"]),
        ("cabins in oslo this fall", ["fall"]),
        ("cabins on hold in oslo", ["hold"]),
        ("used cabins", ["used"]),
        ("cabins that sank in oslo", ["sank"]),
    ],
)
def test_only_fillers_and_joining_verbs_state_no_condition(text, conditions):
    unknown = [word for word in unknown_in(text) if word not in ("this", "on")]
    assert conditions_among(unknown, utterance_of(text, BOOK)) == conditions
