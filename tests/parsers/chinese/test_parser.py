from pathlib import Path

import pytest

import scanner
from scanner.data.examples import read_examples
from scanner.evaluation.metrics import same_answer
from scanner.text.chinese import read_number
from scanner.text.tokens import name_key

KB = Path(__file__).parents[3] / "data" / "teashop"


@pytest.fixture(scope="module")
def model(environment):
    return scanner.load(kb=KB)


@pytest.mark.parametrize("example", read_examples(KB / "examples.jsonl"), ids=lambda e: e.origin[-7:])
def test_the_examples_get_their_answers(model, example):
    expected = model.kb.query(example.form).answer
    answer = model.ask(example.question)
    assert expected and same_answer(answer.answer, expected)


def test_links_point_into_the_question_as_typed(model):
    question = "价格最高的绿茶"
    words = {question[slice(*link.span)] for link in model.ask(question).links if link.span}
    assert {"价格", "绿茶"} <= words


def test_an_unknown_condition_is_named_and_never_dropped(model):
    answer = model.ask("带礼盒的绿茶有哪些")
    assert (answer.status, answer.unplaced) == ("not_understood", ["带礼盒"])


def test_english_about_chinese_names_is_left_alone(model):
    assert model.ask("what is the 价格 of 青岚").answer == [120]


def test_a_taught_word_works_in_chinese(tmp_path):
    model = scanner.load(kb=KB, lessons=tmp_path)
    scanner.Teacher(model).word("存货", "库存")
    scanner.Teacher(model).word("紧俏", "less(库存_1(X), 10)")
    assert model.ask("雪芽的存货是多少").answer == [8]
    assert model.ask("有多少种紧俏茶").answer == [2]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("三百零五", 305),
        ("两万五", 25000),
        ("二零二四", 2024),
        ("1.5万", 15000),
        ("十二", 12),
        ("万", None),
        ("一二", None),
    ],
)
def test_numbers(text, value):
    assert read_number(name_key(text).split()) == value
