"""`format-1/` has models, a domain file and lessons as version 0.1.0 stored them. Never remake it."""

import shutil
from pathlib import Path

import pytest

import scanner


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "stored")


@pytest.mark.parametrize("parts", [["model"], ["kb"], ["model", "kb"]])
def test_the_facts_the_domain_file_and_the_lessons(stored, parts):
    model = scanner.load(**{part: stored / part for part in parts})
    expected = {
        "how many towns are on Corv": [1],
        "how many isles are there": [3],
        "who lives by Fenn": ["Fenn"],
        "crowded settlements": ["Esk", "Fenn"],
    }
    assert {question: model.ask(question).answer for question in expected} == expected


def test_the_network_gives_what_it_gave(stored):
    answer = scanner.load(stored / "model").ask("area of Corv")
    assert (answer.answer, answer.ungrounded) == ([30], "answer(of(corv))")
    assert answer.confidence == pytest.approx(0.9867, abs=1e-3)


def test_lessons_that_name_rows_by_a_customer_or_use_a_rare_spelling(stored):
    model = scanner.load(kb=stored / "log")
    assert model.ask("what do we owe Jones").answer == [18 + 6]
    assert model.ask("what went on stationery").answer == [18 + 40 + 6 + 2]


def test_a_seq2act_model(stored):
    answer = scanner.load(stored / "seq2act").ask("how many towns are on Arra")
    assert (answer.answer, answer.confidence) == ([2], pytest.approx(0.8780, abs=1e-3))


def test_a_slot_model_with_its_rules_and_its_reranker(stored):
    answer = scanner.load(stored / "slots").ask("big towns on Arra")
    assert answer.frame == {"Size": ["> 150"], "Island": ["Arra"]}
    assert (answer.answer, answer.confidence) == (["Esk"], pytest.approx(0.5363, abs=1e-3))


def test_a_graph_model(stored):
    parse = scanner.load(stored / "graph").parse("Holm feeds Iona")
    assert [node["label"] for node in parse.graph["nodes"]] == ["holm", "feed_v", "iona"]
    assert parse.graph["nodes"][1]["values"] == ["present"]
    assert [tuple(edge.values()) for edge in parse.graph["edges"]] == [(1, 0, "ARG1"), (1, 2, "ARG2")]
    assert parse.score == pytest.approx(0.9956, abs=1e-3)
