import random

import pytest
from rapidfuzz.distance import OSA

from scanner.grounding.spelling import Spellings


def test_the_filter_loses_no_near_name():
    draw = random.Random(0)
    keys = sorted({"a" + "".join(draw.choices("bcdeéf東", k=draw.randint(4, 10))) for _ in range(3000)})
    spellings, matched = Spellings(keys), 0
    for key in draw.sample(keys, 100):
        typo = key[:2] + key[3] + key[2] + key[4:-1] + draw.choice(["", "x", key[-1]])
        edits = 0 if len(typo) < 5 else 1 if len(typo) < 9 else 2
        nearest = min(edits, *(OSA.distance(typo, other) for other in keys))
        assert spellings.near(typo) == [other for other in keys if OSA.distance(typo, other) <= nearest]
        matched += bool(spellings.near(typo))
    assert matched > 30


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("r hale", ["robert hale", "rosa ann hale"]),
        ("bob hale", ["robert hale"]),
        ("rosa hale", ["rosa ann hale"]),
        ("robrt hale", ["robert hale"]),
        ("jane smith", []),
        ("don smith", []),
        ("maria rossi", []),
        ("tim lee", []),
    ],
)
def test_a_short_form_is_linked_and_another_person_is_not(typed, meant):
    people = ["robert hale", "rosa ann hale", "jon smith", "mario rossi", "maria lopez", "tom lee"]
    assert Spellings(people).near(typed) == meant
