import random
from itertools import islice
from pathlib import Path

import pytest

import scanner
from scanner.config import TrainingConfig
from scanner.funql.operators import DEFINITIONS, OPERATORS
from scanner.funql.reader import parse
from scanner.funql.tree import Call, subforms
from scanner.grounding.linker import Linker
from scanner.training.corpus import Corpus
from scanner.training.nesting import nested
from scanner.training.swapping import swapped
from scanner.training.synthesis.questions import synthesise
from scanner.training.synthesis.thesaurus import with_more_words

LIBRARY = Path(__file__).parents[2] / "data" / "library"


@pytest.mark.parametrize("source", [None, LIBRARY, "cars", "ck25"])
def test_questions_on_any_schema_are_well_typed_varied_and_learnable(source, shared_data):
    kb = scanner.open_kb(shared_data("own-kb") / source / "kb" if isinstance(source, str) else source)
    examples = synthesise(kb, 1000, seed=0)
    assert examples == synthesise(kb, 1000, seed=0)
    assert all(kb.language.type_of(example.form) for example in examples)
    assert len({example.question for example in examples}) > 800
    used = {part.name for example in examples for part in subforms(example.form) if isinstance(part, Call)}
    assert {"count", "avg", "exclude", "union", "largest_one", "top", "between", "per", "columns"} <= used
    assert len(Corpus(kb, [], examples, TrainingConfig(held_out=0), seed=0).synthetic) > 950


def test_a_kb_of_one_bare_column(tmp_path):
    (tmp_path / "birds.csv").write_text("name\nwren\nrook\n")
    assert len(synthesise(scanner.open_kb(tmp_path), 50, seed=0)) == 50


def test_the_english_tables_add_words_that_mean_one_thing(tmp_path):
    rows = [f"Van {n},{900 + n},{n % 3 + 2},{n},{n * 2},{n}" for n in range(30)]
    (tmp_path / "cars.csv").write_text("\n".join(["name,weight,seats,price,cost,mass_storage", *rows]))
    schema = with_more_words(scanner.open_kb(tmp_path).schema)
    assert "vehicle" in schema.classes["car"].words
    weight, seats, price = (schema.properties[name] for name in ("weight", "seats", "price"))
    assert (weight.high, weight.low, weight.words, seats.units) == (
        ("heavy",),
        ("light",),
        ("weight",),
        ("seats",),
    )
    assert (price.words, price.low) == (("price",), ())


def test_a_category_is_asked_for_through_a_link_table(shared_data):
    examples = synthesise(scanner.open_kb(shared_data("own-kb") / "world" / "kb"), 1500, seed=0)
    assert any("speak" in e.question and "country_1(language_2(" in str(e.form) for e in examples)


def made(method, kb, pairs):
    examples = [(Linker(kb).link(question), parse(f"answer({form})")) for question, form in pairs]
    return {
        (" ".join(q.split()), str(f)) for q, f in islice(method(examples, kb.language, random.Random(0)), 50)
    }


def test_nesting(world_kb):
    largest = "largest_one(area_1(country(all)))"
    pairs = [("What is the largest country?", largest), ("capital of Peru", "capital_1(countryid('Peru'))")]
    assert made(nested, world_kb, pairs) == {
        ("capital of the largest country", f"answer(capital_1({largest}))")
    }


def test_swapping(world_kb):
    pairs = [
        ("area of Peru", "area_1(countryid('Peru'))"),
        ("population of Chile", "population_1(countryid('Chile'))"),
        ("the total area", "sum(area_1(country(all)))"),
    ]
    assert ("the total population", "answer(sum(population_1(country(all))))") in made(
        swapped, world_kb, pairs
    )


def test_every_operator_is_asked_for():
    kb = scanner.open_kb(LIBRARY)
    corpus = Corpus(kb, [], synthesise(kb, 6000, seed=0), TrainingConfig(held_out=0), seed=0)
    learned = {corpus.system.symbols[number].name for d in corpus.synthetic for number in d.symbols}
    # `tally` is reached through `most` and `fewest`, which are defined by it.
    for_the_grammar = {"quarter_of", "month_of", "day_of", "days_between", "percent_of", "per_pair"}
    for_the_grammar |= {"then_ascending", "then_descending", "weekday_of"}
    assert {*OPERATORS, *DEFINITIONS} - learned == {"answer", "tally", *for_the_grammar}
