import pytest

from experiments.agreement.forms import operators_in, random_forms
from experiments.agreement.harness import Engine, disagreements, our_rows, same_rows
from experiments.agreement.sample import sample_kb
from scanner.funql.operators import DEFINITIONS, OPERATORS, TERMINALS
from scanner.funql.reader import parse

KB = sample_kb()


def test_random_forms_are_seeded_well_typed_and_use_every_operator():
    forms = list(random_forms(KB, 300, seed=1))
    assert forms[:20] == list(random_forms(KB, 20, seed=1))
    assert all(KB.language.type_of(form) for form in forms)
    assert set().union(*map(operators_in, forms)) >= {*OPERATORS, *DEFINITIONS, *TERMINALS}
    assert sum(bool(KB.query(form).answer) for form in forms) > 240


@pytest.mark.parametrize(
    ("fault", "form"),
    [
        (lambda rows: rows[1:], "person(all)"),
        (lambda rows: rows + rows[:1], "person(all)"),
        (lambda rows: rows[::-1], "descending(age_1(person(all)))"),
        (lambda rows: 1 / 0, "person(all)"),
    ],
)
def test_a_faulty_engine_is_caught(fault, form):
    class Sound(Engine):
        def run(self, query):
            return our_rows(self.kb, query)

    class Faulty(Sound):
        def run(self, query):
            return fault(super().run(query))

    assert not disagreements(Sound(KB), [parse(form)])
    assert disagreements(Faulty(KB), [parse(form)])


def test_numbers_are_compared_with_a_tolerance():
    assert same_rows([(0.3, "a")], [(0.1 + 0.2, "a")])
    assert not same_rows([(0.3, "a")], [(0.31, "a")])
