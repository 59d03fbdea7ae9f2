"""The examples are model-written."""

import random
from itertools import islice

import pytest

from scanner.funql.reader import parse
from scanner.grounding.linker import Linker
from scanner.training.fragments import fragments
from scanner.training.grafting import grafted
from scanner.training.swapping import swapped

PERU, CHAD = "countryid('Peru')", "countryid('Chad')"
LARGEST = "largest_one(area_1(country(all)))"
NEIGHBOURS = f"country(borders_2({CHAD}))"
PAIRS = [
    ("What is the capital of Peru?", f"capital_1({PERU})"),
    ("What is the population of Peru?", f"population_1({PERU})"),
    ("Which countries border Chad?", NEIGHBOURS),
    ("How many countries border Chad?", f"count({NEIGHBOURS})"),
    ("How many countries are there?", "count(country(all))"),
    ("How many cities are there?", "count(city(all))"),
    ("List the cities", "city(all)"),
    ("List the countries", "country(all)"),
    ("What is the capital of the largest country?", f"capital_1({LARGEST})"),
    ("What is the largest country?", LARGEST),
    ("What is the population of countries that border Chad?", f"population_1({NEIGHBOURS})"),
]


def linked(kb, pairs):
    linker = Linker(kb)
    return [(linker.link(question), parse(f"answer({funql})")) for question, funql in pairs]


@pytest.fixture(scope="module")
def examples(world_kb):
    return linked(world_kb, PAIRS)


def test_a_fragment_has_the_words_of_its_subtree(examples, world_kb):
    utterance, found = examples[-1][0], fragments(examples, world_kb.language)[-1]
    phrases = {str(f.form): " ".join(word.text for word in utterance.words[f.start : f.end]) for f in found}
    assert phrases[NEIGHBOURS].endswith("countries that border chad")
    assert "population" not in phrases[NEIGHBOURS]
    assert phrases[CHAD] == "chad"


def test_grafts_are_deeper_than_any_example_and_keep_words_with_their_symbols(examples, world_kb):
    made = list(islice(grafted(examples, world_kb.language, random.Random(0)), 300))
    assert any(str(form).count("borders_2") > 1 for _, form in made)
    for question, form in made:
        assert world_kb.language.type_of(form)
        for word, symbol in [("border", "borders_2"), ("capital", "capital_1"), ("Peru", PERU)]:
            assert question.count(word) == str(form).count(symbol), (question, str(form))


def test_examples_with_no_fragments_give_no_grafts(world_kb):
    alone = linked(world_kb, [("List the cities", "city(all)")])
    assert list(grafted(alone, world_kb.language, random.Random(0))) == []
    assert list(grafted([], world_kb.language, random.Random(0))) == []


def test_a_word_that_seldom_goes_with_a_symbol_is_not_swapped_for_it(world_kb):
    pairs = [("size in Peru", f"area_1({PERU})"), ("size by people Peru", f"population_1({PERU})")]
    assert list(islice(swapped(linked(world_kb, pairs), world_kb.language, random.Random(0)), 1))
    pairs += [(f"{start} cities in Peru", f"city(country_2({PERU}))") for start in "bcdefg"]
    assert not list(islice(swapped(linked(world_kb, pairs), world_kb.language, random.Random(0)), 1))
