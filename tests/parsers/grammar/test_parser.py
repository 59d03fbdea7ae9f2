"""Questions as people type them. They are model-written."""

import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from experiments import invented
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.grammar.search import BEAM
from scanner.parsers.model import Model
from scanner.text.embeddings import SETTING, embedder


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is “Peru”’s CAPITAL", ["Lima"]),
        (unicodedata.normalize("NFD", "Which country is São Paulo in?"), ["Brazil"]),
        ("which country is sao paulo in", ["Brazil"]),
        ("Which country is St. Louis in?", ["United States"]),
        ("Which country is Córdoba, Spain in?", ["Spain"]),
        ("capital of Trinidad and Tobago", ["Port of Spain"]),
        ("What is the capital of the Isle of Man?", ["Douglas"]),
        ("What is the capital of the Phillipines?", ["Manila"]),
        ("Which cities in Italy have over 1,000,000 inhabitants?", ["Milan", "Rome"]),
        ("cities in Italy with between 1 and 2 million people", ["Milan"]),
        ("top 2 cities in Italy by population", ["Rome", "Milan"]),
        ("Which countries have a population below -86?", []),
        ("Which countries in Oceania have at least three neighbours?", []),
        ("What is the capital of the largest country that borders China?", ["Moscow"]),
        ("Which countries border Portugal but not France?", []),
        ("Which countries border both Portugal and France?", ["Spain"]),
        ("Which is bigger, Spain or Italy?", ["Spain"]),
        ("Show the name and capital of the countries that border Portugal", [["Spain", "Madrid"]]),
        ("Which countries in South America border no country?", ["Falkland Islands"]),
        ("Is Lima in Chile?", [False]),
    ],
)
def test_answers(world, question, answer):
    result = world.ask(question)
    assert (result.status, result.answer) == ("answered" if answer else "empty", answer)


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("cities in Peru with a metro", "metro"),
        ("cities in Peru with metro", "metro"),
        ("landlocked countries in Africa", "landlocked"),
        ("How many big cities are in Peru?", "big"),
        ("cities north of Lima", "north"),
        ("What is the capital of Xanadu?", "Xanadu"),
        ("What was the population of Peru in 1990?", "1990"),
        ("Which cities in Peru were flooded?", "flooded"),
        ("Which countries export to Peru?", "export"),
        ("What is the oldest city in Spain?", "oldest"),
        ("Which countries invaded Peru?", "invaded"),
    ],
)
def test_a_condition_is_never_dropped(world, question, word):
    result = world.ask(question)
    assert (result.status, result.funql) == ("not_understood", None)
    assert word in result.unplaced


@pytest.mark.parametrize("question", ["", "???", "how are you", "thanks", "what is it", "\0\ud800", "not or"])
def test_nothing_to_parse(world, question):
    assert world.ask(question).status == "not_understood"


def test_the_two_trees_and_the_words_behind_them(world):
    result = world.ask("What is the capital of Peru?")
    assert (result.funql, result.ungrounded) == (
        "answer(capital_1(countryid('Peru')))",
        "answer(capital(peru))",
    )
    assert [(link.word, link.node, link.span) for link in result.links] == [
        ("capital", 1, (12, 19)),
        ("Peru", 2, (23, 27)),
    ]
    assert result.confidence > 0.9


def test_guesses_are_shown(world):
    assert 'took "Phillipines" for "Philippines"' in world.ask("population of the Phillipines").message
    assert 'took "popluation" for "population"' in world.ask("popluation of Peru").message


def test_a_shared_name_gives_alternatives(world):
    london = world.ask("What is the population of London?")
    assert "United Kingdom" in london.reading
    assert any("Canada" in other.reading for other in london.alternatives)


def test_an_ambiguous_question_is_answered_less_surely(made_up):
    result = made_up("flights").ask("How many flights does Denver have?")
    assert result.confidence < 0.7
    both = result.funql + result.alternatives[0].funql
    assert "source_airport" in both and "destination_airport" in both


def test_jumbled_and_long_questions_give_a_status(made_up):
    draw, model = random.Random(0), made_up("company")
    words = " ".join(question["question"] for question in invented.questions("company")).split()
    words = [word for word in words if not model.parser.preprocessor.read(word).uncovered()]
    statuses = {model.ask(" ".join(draw.choices(words, k=size))).status for size in [3, 5, 8] * 60 + [60] * 3}
    assert statuses == {"answered", "empty", "not_understood"}


@pytest.mark.parametrize("word", ["employees", "Ada"])
def test_a_repeated_word_does_not_blow_up_the_search(made_up, word):
    parser = made_up("company").parser
    states, _ = parser.states(parser.preprocessor.read(f"{word} " * 25))
    assert 0 < len(states) <= BEAM


def test_threads_get_the_same_answers(world, world_kb):
    questions = [
        "largest city in Japan",
        "countries that border Spain",
        "capital of Peru",
        "How big is Chile?",
    ] * 2
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(Model(GrammarParser(world_kb), world_kb).ask, questions)
    assert [answer.funql for answer in answers] == [world.ask(question).funql for question in questions]


def test_vectors_find_synonyms_and_not_what_is_merely_related(made_up, monkeypatch):
    monkeypatch.delenv(SETTING)
    if embedder() is None:
        pytest.skip("needs the word vectors")
    kb = made_up("concerts").kb
    model = Model(GrammarParser(kb), kb)
    result = model.ask("How many vocalists are there?")
    assert (result.answer, result.message) == ([24], 'took "vocalists" for "singer"')
    assert model.ask("List the famous singers").unplaced == ["famous"]
