import pytest

import scanner

TABLE = """Model,Brand,Price (USD),In stock,Insured,Release Date
Route 66,Acme,999,yes,no,2021-03-14
Pico,Bolt,300,no,yes,2018-02-02
Air One,Acme,1200,yes,yes,2022-10-10
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "data.csv"
    path.write_text(TABLE)
    return scanner.load(kb=path)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("price of Route 66", [999]),
        ("which ones are in stock", ["Air One", "Route 66"]),
        ("models not in stock", ["Pico"]),
        ("Which models are out of stock?", ["Pico"]),
        ("uninsured models", ["Route 66"]),
        ("models that cost less than $1k", ["Pico", "Route 66"]),
        ("models released on 14/03/2021", ["Route 66"]),
        ("models released on 3/14/2021", ["Route 66"]),
        ("models released before March 14th, 2021", ["Pico"]),
    ],
)
def test_answers(model, question, answer):
    assert model.ask(question).answer == answer


def test_a_date_that_may_be_two_days_is_refused(model):
    result = model.ask("models released before 03/04/2021")
    assert (result.status, result.unplaced) == ("not_understood", ["03", "04", "2021"])


def test_a_value_may_be_the_subject_of_a_verb_for_an_attribute(model):
    assert model.ask("Which Acmes cost more than 1000?").answer == ["Air One"]
