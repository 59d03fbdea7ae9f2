import random

import numpy as np
import pytest

from scanner.data.datasets import read_data_set
from scanner.funql.operators import OPERATORS
from scanner.funql.reader import parse
from scanner.funql.tree import Call
from scanner.transition.symbols import inventory, name_of
from scanner.transition.tree_system import TreeSystem, build, oracle

LEAVES = {
    "countryid": "countryid('Peru')",
    "cityid": "cityid('Lima')",
    "continentid": "continentid('Asia')",
    "currencyid": "currencyid('Sol')",
    "<number>": "3",
    "<text>": "'a'",
    "<date>": "date('2020-01-01')",
}


@pytest.fixture(scope="module")
def system(world_kb):
    # A long random chain of these passes the limit on the size of a SPARQL query.
    doubling = ("top", "bottom")
    used = [(name, operator.arity[0]) for name, operator in OPERATORS.items() if name not in doubling]
    return TreeSystem(world_kb.language, inventory(world_kb.language, [*used, ("most", 1), ("it", 0)]))


def legal_after(system, *names):
    state = system.start()
    for name in names:
        state = state.after(next(n for n, symbol in enumerate(system.symbols) if symbol.name == name))
    return {system.symbols[number].name for number in np.flatnonzero(state.legal)}


def test_the_oracle(world_kb):
    form = parse("answer(exclude(country(all), borders_2(countryid('Peru'))))")
    assert " ".join(map(str, oracle(form, world_kb.language))) == (
        "NT(answer) NT(exclude) NT(country) TER(all) REDUCE NT(borders_2) TER(countryid('Peru')) "
        "REDUCE REDUCE REDUCE"
    )


def test_types_rule_out_actions(system):
    after_area = legal_after(system, "area_1")
    assert {"country", "countryid", "borders_1", "largest_one"} <= after_area
    assert not {"city", "cityid", "count", "<number>", "it", "answer"} & after_area
    assert "countryid" not in legal_after(system, "largest_one")
    assert "countryid" not in legal_after(system, "exclude", "city", "all")
    assert "it" in legal_after(system, "per", "country", "all", "count", "borders_1")
    assert "it" not in legal_after(system, "per", "city", "all", "count", "borders_1")


def test_any_legal_path_ends_in_a_form_that_is_well_typed_and_has_a_query(system, world_kb):
    rng, finished = random.Random(0), 0
    for _ in range(600):
        state, nodes = system.start(), [("answer", 1)]
        while state and not state.finished and (choices := np.flatnonzero(state.legal).tolist()):
            leaves = [number for number in choices if not system.symbols[number].arity]
            number = rng.choice(leaves if leaves and len(nodes) > 2 else choices)
            symbol, state = system.symbols[number], state.after(number)
            nodes.append(parse(LEAVES[symbol.name]) if symbol.name in LEAVES else (symbol.name, symbol.arity))
        if state and state.finished:
            finished += 1
            assert world_kb.language.type_of(build(nodes))
            assert "SELECT" in world_kb.translate(build(nodes), "sparql")
    assert finished > 300


def test_geoquery_forms_go_to_actions_and_back_and_only_the_ill_typed_are_illegal(geoquery_kb):
    language, data = geoquery_kb.language, read_data_set("geoquery")
    forms = [example.form for example in data.train + data.test]
    derivations = [[action.node for action in oracle(form, language) if action.node] for form in forms]
    system = TreeSystem(language, inventory(language, [name_of(n, language) for d in derivations for n in d]))
    illegal = 0
    for form, nodes in zip(forms, derivations, strict=True):
        opened = [
            (n.name, len(n.args)) if isinstance(n, Call) and not language.is_leaf(n) else n for n in nodes
        ]
        assert build(opened) == form
        state = system.start()
        for node in nodes[1:]:
            state = state and state.after(system.number(node))
        assert bool(state and state.finished) == bool(language.type_of(form))
        illegal += not state
    assert illegal == 11
