from random import Random

from experiments.agreement.sample import sample_kb
from scanner.errors import ScannerError
from scanner.export.formats import FORMATS
from scanner.funql.operators import DEFINITIONS, OPERATORS
from scanner.funql.reader import parse
from scanner.funql.tree import Call

KB = sample_kb()
NAMES = [*OPERATORS, *DEFINITIONS, *KB.language.names()]
LEAVES = parse(
    "f(all, all, all, it, it, X, _, true, 0, 2, -1e308, '', 'red', date('1983-05-17'), date(1), person,"
    " personid('Fay'), personid(Fay, _), personid(7), townid('Nowhere'), entity('p1'), entity(_))"
).args


def tree(random, depth):
    if depth == 0 or random.random() < 0.15:
        return random.choice(LEAVES)
    name = random.choice(NAMES)
    arity = random.choice(KB.language.operator(name).arity[:2]) + (random.random() < 0.02)
    return Call(name, tuple(tree(random, depth - 1) for _ in range(arity)))


def test_any_tree_is_refused_in_one_line_or_else_answered_and_translated():
    random, answered = Random(0), 0
    for _ in range(4000):
        form = tree(random, 3)
        try:
            KB.query(form)
        except ScannerError as problem:
            assert "\n" not in str(problem)
            continue
        answered += 1
        assert all(KB.translate(form, to) for to in FORMATS if to != "sql"), form
    assert answered > 400
