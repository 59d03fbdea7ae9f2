import json

import pytest

from experiments.agreement.forms import random_forms
from experiments.agreement.sample import INJECTION, sample_kb
from scanner.errors import FunQLError, LimitError, ScannerError
from scanner.funql.reader import MAX_DEPTH
from scanner.funql.tree import Literal, call

KB = sample_kb()
FORMS = list(random_forms(KB, 600, seed=6, depth=3))


@pytest.mark.parametrize("to", ["english", "lambda", "frame"])
def test_forms_with_different_answers_are_never_written_alike(to):
    answers = {}
    for form in FORMS:
        text, answer = KB.translate(form, to), KB.query(form).ids
        assert answers.setdefault(text, answer) == answer, text
        assert "\n" not in text


@pytest.mark.parametrize("to", ["english", "lambda", "frame", "prolog", "sparql"])
@pytest.mark.parametrize(
    "wrapper",
    [
        "boss_1({})",
        "most(boss_1({}))",
        "having({}, count(it))",
        "having(all, {})",
        "top(age_1({}), count(all))",
    ],
)
def test_the_deepest_forms_are_translated_briefly_or_refused(to, wrapper):
    form = "person(all)"
    for _ in range((MAX_DEPTH - 3) // wrapper[: wrapper.index("{")].count("(")):
        form = wrapper.format(form)
    try:
        assert len(KB.translate(form, to)) < (5_000_000 if to == "sparql" else 100_000)
    except LimitError:
        assert to in ("sparql", "prolog")


def test_awkward_labels_stay_text():
    form = call("budget_1", call("teamid", Literal(INJECTION)))
    assert json.loads(KB.translate(form, "frame"))["of"] == {"entity": INJECTION, "ids": ["g2"]}
    assert KB.translate(form, "english") == r'the budget of "\" } ; DROP ALL #"'
    assert KB.translate(form, "lambda") == f"λx.budget(teamid('{INJECTION}'), x)"
    assert KB.translate("budget_1(teamid('{0} ~w'))", "english") == 'the budget of "{0} ~w"'


@pytest.mark.parametrize(
    ("form", "expression"),
    [
        ("count(member_2(entity('g1')))", "count(λx.member(x, entity('g1')))"),
        ("exclude(town(all), home_1(all))", "λx.town(x) ∧ ¬(∃y(home(y, x)))"),
        ("largest_one(age_1(all))", "argmax(λy.λz.age(y, z))"),
        ("greater(born_1(all), 1990)", "λx.∃y(born(x, y) ∧ year(y) > 1990)"),
        ("greater(age_1(all), score_1(all))", "λx.∃y(age(x, y) ∧ ∃z(score(x, z) ∧ y > z))"),
        ("having(all, not(exists(boss_1(it))))", "λx.¬∃y(boss(x, y))"),
        ("personid('Fay')", "λx.x ∈ personid('Fay')"),
    ],
)
def test_lambda(form, expression):
    assert KB.translate(form, "lambda") == expression


def test_a_frame_gathers_the_conditions_on_one_set():
    form = "intersection(between(age_1(manager(all)), 40, 50), active_2(true))"
    assert json.loads(KB.translate(form, "frame")) == {
        "frame": "select",
        "classes": ["manager"],
        "conditions": [{"property": "age", "between": [40, 50]}, {"property": "active", "equal": True}],
    }


def test_errors():
    with pytest.raises(ScannerError, match="choose from sparql, sql, prolog, lambda, frame, english"):
        KB.translate("all", "cobol")
    with pytest.raises(FunQLError, match="sum takes numbers"):
        KB.translate("sum(all)", "english")
