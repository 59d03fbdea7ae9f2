import msgspec
import pytest

from scanner.errors import LimitError
from scanner.grounding.linker import link_phrases
from scanner.text.phrasebook import Clock, Numeral, Phrasebook

BOOK = Phrasebook(
    {"oslo": {"city": "oslo"}, "oslo harbour": {"port": "osl"}},
    (Numeral("line", "line {}", low=10, high=99),),
    Clock("time", "{hhmm}"),
)


def constants(question, kind=None):
    return [mention.constant for mention in BOOK.mentions(question)[1] if kind in (None, mention.type)]


def test_mentions_overlap_and_the_longest_comes_first():
    assert constants("From Oslo harbour on line 42?") == ["osl", "oslo", "line 42"]


@pytest.mark.parametrize(
    ("question", "times"),
    [
        ("at 6am", ["600"]),
        ("at 630pm", ["1830"]),
        ("at 10:45 p.m.", ["2245"]),
        ("at 12am or 12 pm", ["0", "1200"]),
        ("at six o'clock in the morning", ["600"]),
        ("between 9 and 11pm", ["2100", "2300"]),
        ("in the evening after 8", ["2000"]),
        ("at 3 I am there", ["1500"]),
        ("at 0500 or 1830", ["500", "1830"]),
        ("at 2790", []),
    ],
)
def test_times_of_day(question, times):
    assert constants(question, "time") == times


def test_a_mention_within_a_longer_one_is_another_reading_of_it():
    _, harbour = link_phrases("to Oslo harbour", BOOK).words
    assert (harbour.text, [referent.symbol for referent in harbour.referents]) == (
        "oslo harbour",
        ["port", "city"],
    )


def test_it_can_be_saved():
    assert constants("oslo") and msgspec.json.decode(msgspec.json.encode(BOOK), type=Phrasebook) == BOOK


def test_a_long_question_is_refused():
    with pytest.raises(LimitError):
        BOOK.mentions("oslo " * 200)
