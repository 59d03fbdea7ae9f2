import pytest

import scanner
from scanner.errors import LimitError
from scanner.grounding.linker import Linker


def mentions(kb, question, unknown=()):
    utterance = Linker(kb).link(question, lambda word: word not in unknown)
    return {
        utterance.typed(word): sorted(str(referent.form) for referent in word.referents)
        for word in utterance.words
        if word.referents
    }


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("capital of Isle of Man", {"Isle of Man": ["countryid('Isle of Man')"]}),
        ("is trinidad and tobago big", {"trinidad and tobago": ["countryid('Trinidad and Tobago')"]}),
        ("where is sao paulo", {"sao paulo": ["cityid('São Paulo', 'Brazil')"]}),
        ("cities in the U.S.", {"U.S.": ["countryid('United States')"]}),
        ("tell us the largest city", {}),
        ("how big is London", {"London": ["cityid('London', 'United Kingdom')"]}),
        ("how big is London, Canada", {"London, Canada": ["cityid('London', 'Canada')"]}),
        ("cities named London", {"London": ["cityid('London', _)"]}),
        (
            "how big is Singapore",
            {"Singapore": ["cityid('Singapore', 'Singapore')", "countryid('Singapore')"]},
        ),
        ("cities with a metro", {}),
        ("names that start with 'San J'", {"San J": ["'San J'"]}),
        ("over 2 million on 2020-01-02", {"2 million": ["2000000"], "2020-01-02": ["date('2020-01-02')"]}),
        ("which one is the largest one", {}),
        ("in the 1990s, at 10:30, with 5+ cities", {}),
    ],
)
def test_mentions(world_kb, question, expected):
    assert mentions(world_kb, question) == expected


def test_only_an_unknown_word_is_taken_for_a_misspelled_or_partial_name(world_kb):
    assert mentions(world_kb, "area of the Phillipines") == {}
    assert mentions(world_kb, "area of the Phillipines", ["phillipines"]) == {
        "Phillipines": ["countryid('Philippines')"]
    }
    assert mentions(world_kb, "area of Herzegovina", ["herzegovina"]) == {
        "Herzegovina": ["countryid('Bosnia and Herzegovina')"]
    }
    assert mentions(world_kb, "countries with islands", ["islands"]) == {}


def test_a_plural_noun_is_not_taken_for_a_name_that_is_close(world_kb):
    for word in ("parks", "ports", "lakes", "mines"):
        assert mentions(world_kb, f"cities with {word}", [word]) == {}
    assert list(mentions(world_kb, "where is athnes", ["athnes"])) == ["athnes"]


def test_a_name_with_a_number_or_a_title(tmp_path):
    (tmp_path / "people.csv").write_text("name,age\nAda Brant,30\nBo Kim,40\nRoute 66,99\n")
    kb = scanner.open_kb(tmp_path / "people.csv")
    assert list(mentions(kb, "age of Route 66")) == ["Route 66"]
    ((typed, (form,)),) = mentions(kb, "age of Ms. Brant", ["brant"]).items()
    assert (typed, kb.query(form).answer) == ("Ms. Brant", ["Ada Brant"])


def test_a_code_is_found_without_its_leading_zeros(tmp_path):
    (tmp_path / "bills.csv").write_text("name,amount\nINV-0042,30\nINV-0420,40\n")
    kb = scanner.open_kb(tmp_path / "bills.csv")
    assert mentions(kb, "is inv 42 over 420") == {"inv 42": ["billid('INV-0042')"], "420": ["420"]}


def test_a_month_or_the_letter_of_a_code_is_not_taken_for_part_of_a_name(tmp_path):
    (tmp_path / "things.csv").write_text("name,price\nMay Chen,30\nM10 Bolt,40\n")
    kb = scanner.open_kb(tmp_path / "things.csv")
    assert mentions(kb, "things in May", ["may"]) == {}
    assert list(mentions(kb, "price of May", ["may"])) == ["May"]
    assert list(mentions(kb, "price of M12", ["m"])) == ["12"]


def test_a_value_may_be_the_participle_of_a_command(tmp_path):
    (tmp_path / "orders.csv").write_text("name,status\nA1,returned\nB2,sent\nC3,sent\nD4,returned\n")
    kb = scanner.open_kb(tmp_path / "orders.csv")
    assert mentions(kb, "return the returned orders") == {"returned": ["'returned'"]}


def test_geoquery_names_keep_each_type(geoquery_kb):
    assert mentions(geoquery_kb, "how long is the Colorado river") == {
        "Colorado": ["placeid('colorado river')", "riverid('colorado')", "stateid('colorado')"]
    }
    assert mentions(geoquery_kb, "people in Austin Texas") == {"Austin Texas": ["cityid('austin', 'tx')"]}
    assert mentions(geoquery_kb, "rivers in the country") == {"country": ["countryid('usa')"]}


def test_the_limit_is_stated(world_kb):
    with pytest.raises(LimitError, match="at most 100 words"):
        Linker(world_kb).link("city " * 10_000)
