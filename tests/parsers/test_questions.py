"""Questions as people type them, put to the bundled parser. They are model-written."""

import unicodedata

import pytest


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the capital of Peru?", ["Lima"]),
        ("peru's capital", ["Lima"]),
        ("What is “Peru”’s CAPITAL", ["Lima"]),
        ("Which country is Córdoba, Spain in?", ["Spain"]),
        ("Which country is São Paulo in?", ["Brazil"]),
        (unicodedata.normalize("NFD", "Which country is São Paulo in?"), ["Brazil"]),
        ("which country is sao paulo in", ["Brazil"]),
        ("Which country is St. Louis in?", ["United States"]),
        ("capital of Trinidad and Tobago", ["Port of Spain"]),
        ("What is the capital of the Isle of Man?", ["Douglas"]),
        ("What is the capital of the Phillipines?", ["Manila"]),
        ("Which cities in Italy have over 1,000,000 inhabitants?", ["Milan", "Rome"]),
        ("cities in Italy with more than 2 million people", ["Rome"]),
        ("cities in Italy with between 1 and 2 million people", ["Milan"]),
        (
            "Which countries have a population between 1k and 2k?",
            ["Christmas Island", "Norfolk Island", "Tokelau"],
        ),
        ("Which countries in Oceania have at least three neighbours?", []),
        ("Which countries have a population below -86?", []),
        ("What are the capitals of the countries that border Portugal?", ["Madrid"]),
        ("What is the capital of the largest country that borders China?", ["Moscow"]),
        (
            "Which countries in South America do not border Brazil?",
            ["Brazil", "Chile", "Ecuador", "Falkland Islands"],
        ),
        ("How many countries border Germany?", [9]),
        ("Is Lima in Chile?", [False]),
        ("the three largest countries", ["Russia", "Antarctica", "Canada"]),
    ],
)
def test_answers(world_model, question, answer):
    result = world_model.ask(question)
    assert (result.status, result.answer) == ("answered" if answer else "empty", answer)


def test_the_two_trees_and_the_words_behind_them(world_model):
    result = world_model.ask("Which countries border Peru?")
    assert result.funql == "answer(country(borders_2(countryid('Peru'))))"
    assert result.ungrounded == "answer(countries(border(peru)))"
    assert [(link.word, link.symbol) for link in result.links] == [
        ("countries", "country"),
        ("border", "borders_2"),
        ("Peru", "countryid('Peru')"),
    ]
    assert result.sparql.startswith("SELECT")
    assert 0.5 < result.confidence <= 1


def test_a_guess_is_shown(world_model):
    result = world_model.ask("population of the Phillipines")
    assert "Philippines" in result.reading
    assert "Phillipines" in result.message


def test_a_shared_name_is_settled_by_type_or_else_said(world_model):
    assert "countryid('Singapore')" in world_model.ask("Which countries border Singapore?").funql
    london = world_model.ask("What is the population of London?")
    assert "United Kingdom" in london.reading
    assert any("Canada" in other.reading for other in london.alternatives)
    assert world_model.ask("Is London in Canada?").answer == [True]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("cities in Peru with a metro", "metro"),
        ("landlocked countries in Africa", "landlocked"),
        ("What is the second oldest city in Spain?", "oldest"),
        ("Which countries export to Peru?", "export"),
        ("What is the capital of Xanadu?", "Xanadu"),
        ("What was the population of Peru in 1990?", "1990"),
        ("population of Peru in 1990", "1990"),
    ],
)
def test_a_condition_is_never_dropped(world_model, question, word):
    result = world_model.ask(question)
    assert (result.status, result.answer, result.funql) == ("not_understood", [], None)
    assert word in result.unplaced
    assert word in result.message


@pytest.mark.parametrize(
    "question", ["", "   ", "???", "how are you", "hello there", "what is it", "\0\ud800"]
)
def test_nothing_to_parse(world_model, question):
    assert world_model.ask(question).status == "not_understood"


def test_the_limit_is_stated(world_model):
    result = world_model.ask("city " * 10_000)
    assert (result.status, "at most 100 words" in result.message) == ("not_understood", True)


def test_a_batch_gives_the_same_as_one_at_a_time(world_model):
    questions = [
        "capital of Peru",
        "???",
        "Which countries in Europe that do not use the euro have more than 10 million people?",
        "Which countries border both France and Germany?",
        "How big is Singapore?",
    ]
    for together, question in zip(world_model.ask_many(questions), questions, strict=True):
        alone = world_model.ask(question)
        assert (together.funql, together.answer) == (alone.funql, alone.answer)
        assert together.confidence == pytest.approx(alone.confidence, abs=1e-3)
