from random import Random

import pytest

from experiments.agreement.forms import random_forms
from experiments.agreement.sample import sample_kb
from scanner.funql import types
from scanner.funql.lowering import lower
from scanner.funql.operators import DEFINITIONS, OPERATORS
from scanner.funql.reader import parse
from scanner.funql.tree import IT, Call
from scanner.funql.types import ANYTHING, Type

KB = sample_kb()
LANGUAGE = KB.language
LEAVES = parse(
    "f(all, it, true, 2, 'red', date('1983-05-17'), personid('Fay'), townid('Newport'), teamid('x'))"
).args


@pytest.mark.parametrize(
    ("form", "well_typed"),
    [
        ("age_1(manager(all))", True),
        ("manager(boss_1(person(all)))", True),
        ("greater(born_1(person(all)), 1990)", True),
        ("union(town(all), team(all))", True),
        ("age_1(town(all))", False),
        ("town(boss_1(all))", False),
        ("greater(age_1(all), date('1990-01-01'))", False),
        ("union(town(all), 3)", False),
        ("union(3, age_1(town(all)))", False),
        ("tally(union(age_1(all), per(3, it)))", False),
        ("largest_one(count(all))", False),
        ("count(row(1))", False),
        ("age_1(it)", False),
    ],
)
def test_type_checking(form, well_typed):
    assert bool(LANGUAGE.type_of(parse(form))) == well_typed


def allowed(form, wanted, bound):
    """Whether a parser that follows `expects` can build the form, or need not."""
    if not LANGUAGE.type_of(form, bound).meet(wanted):
        return False
    if LANGUAGE.is_leaf(form):
        return True
    operator, done, verdicts = LANGUAGE.operator(form.name), [], []
    for argument in form.args:
        verdicts.append(allowed(argument, operator.signature.expects(wanted, done), bound))
        done.append(LANGUAGE.type_of(argument, bound))
        if operator.binds and len(done) == 1:
            bound = {IT: Type(done[0].values)}
    if (
        form.name in ("equal", "unequal")
        and done[0].keys == types.UNKEYED
        and not done[0].values & types.ORDERED
    ):
        return True  # `intersection` and `exclude` say the same.
    if form.name == "union" and not all(found.meet(wanted) for found in done):
        return True  # One branch can never reach the answer.
    return all(verdicts)


def test_expects_allows_every_well_typed_form_that_is_worth_building():
    assert [str(form) for form in random_forms(KB, 600, seed=4) if not allowed(form, ANYTHING, {})] == []


def top_down(random, wanted, bound, depth):
    """A form in which every choice is one that `expects` allows; None at the one known dead end."""
    names = [
        n
        for n in [*OPERATORS, *DEFINITIONS, *LANGUAGE.names()]
        if LANGUAGE.operator(n).signature.expects(wanted, ())
    ]
    leaves = [leaf for leaf in LEAVES if LANGUAGE.type_of(leaf, bound).meet(wanted)]
    if leaves and depth <= 0:
        return random.choice(leaves)
    short = [name for name in names if isinstance(LANGUAGE.operator(name).signature, types.Step | types.Per)]
    name = random.choice(short if short and depth <= 0 else names)
    operator, args, done = LANGUAGE.operator(name), [], []
    for _ in range(operator.arity[0]):
        args.append(top_down(random, operator.signature.expects(wanted, done), bound, depth - 1))
        if args[-1] is None:
            return None
        done.append(LANGUAGE.type_of(args[-1], bound))
        if operator.binds and len(done) == 1:
            bound = {IT: Type(done[0].values)}
        plain = isinstance(operator.signature, types.Select) and done[0].keys == types.UNKEYED
        if plain and not done[0].values & wanted.values:
            return None
    assert operator.signature.result(done).meet(wanted), Call(name, tuple(args))
    return Call(name, tuple(args))


def test_expects_leads_to_no_other_dead_end_and_every_form_that_it_leads_to_runs():
    random = Random(0)
    forms = [top_down(random, ANYTHING, {}, 3) for _ in range(400)]
    assert forms.count(None) < len(forms) / 4
    for form in filter(None, forms):
        assert len(KB.backend.run(query := lower(form, LANGUAGE))) == len(query.outputs)
