import pytest

import scanner


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    (folder / "customers.csv").write_text("name,city,balance\nAda,Leeds,5\nBo,York,0\nCy,Bath,0\nDi,Bath,9\n")
    model = scanner.load(kb=folder)
    scanner.Teacher(model).word("owes money", "greater(balance_1(X), 0)")
    scanner.Teacher(model).word("northern", "union(city_2('Leeds'), city_2('York'))")
    return model


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which customers owe money or live in York", ["Ada", "Bo", "Di"]),
        ("customers in Bath who owe us money", ["Di"]),
        ("northern customers who owe no money", ["Bo"]),
        ("non-northern customers", ["Cy", "Di"]),
        ("is Cy not northern", [True]),
    ],
)
def test_a_taught_condition_may_stand_wherever_any_other_does(model, question, answer):
    assert sorted(model.ask(question).answer) == answer
