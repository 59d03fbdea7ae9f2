"""`format-1/` has a model, a domain file and lessons as version 0.1.0 stored them. Never remake it."""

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
