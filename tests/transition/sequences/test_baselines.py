import random

import pytest

from scanner.config import Config
from scanner.data.datasets import read_data_set
from scanner.data.form_sets import read_form_set
from scanner.funql.reader import parse
from scanner.notations import NOTATIONS
from scanner.transition.sequences.system import CONSTANT, NO_PARENT, Action, Setting, make_system, sketched

BASELINES = ("seq2seq", "seq2tree", "coarse2fine")
FLIGHTS = NOTATIONS["lambda"].read("( _lambda $0 e ( _and ( _flight $0 ) ( _> ( _fare $0 ) 9:_do ) ) )")


def states(system, actions):
    seen = [system.start()]
    for action in actions:
        assert not seen[-1].finished
        seen.append(seen[-1].after(action))
    assert seen[-1].finished
    return seen


def assert_round_trips(setting, forms):
    for name in BASELINES:
        system = make_system(name, setting)
        for form in set(forms):
            actions = system.oracle(form)
            states(system, actions)
            assert system.build(actions) == form


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("seq2seq", "_lambda $0 e _and _flight $0 close _> _fare $0 close do close close close"),
        ("seq2tree", "_lambda $0 e _and close _flight _> close $0 close _fare do close $0 close"),
        ("coarse2fine", "_lambda@2 _and@0 _flight@1 _>@0 _fare@1 hole close close close $0 e $0 $0 do"),
    ],
)
def test_the_order_of_actions(name, written):
    actions = make_system(name, Setting("lambda", Config())).oracle(FLIGHTS)
    assert " ".join(action.name or action.kind for action in actions) == written


def test_a_detail_belongs_to_its_place_in_the_sketch():
    system = make_system("coarse2fine", Setting("lambda", Config()))
    seen = states(system, system.oracle(FLIGHTS))
    assert [state.parent for state in seen[9:]] == [0, 0, 2, 4, 5, NO_PARENT]
    assert [sketched(state) for state in seen[8:10]] == [0, 9]


@pytest.mark.parametrize("name", BASELINES)
def test_any_legal_sequence_builds_a_form(name):
    system, rng = make_system(name, Setting("lambda", Config())), random.Random(0)
    vocabulary, finished = system.oracle(FLIGHTS), 0
    for _ in range(200):
        state, actions = system.start(), []
        while not state.finished and len(actions) < 40:
            actions.append(rng.choice([action for action in vocabulary if state.after(action)]))
            state = state.after(actions[-1])
        if state.finished:
            form = system.build(actions)
            assert system.build(system.oracle(form)) == form
            finished += 1
    assert finished > 50


def test_a_funql_constant_is_one_action(geoquery_kb):
    system = make_system("seq2seq", Setting("funql", Config(), geoquery_kb.language))
    actions = system.oracle(parse("answer(population_1(cityid('austin', _)))"))
    assert actions[2] == Action(CONSTANT, "cityid", "cityid('austin', _)")


def test_every_geoquery_form_comes_back(geoquery_kb):
    data = read_data_set("geoquery")
    forms = [example.form for example in (*data.train, *data.test)]
    assert_round_trips(Setting("funql", Config(), geoquery_kb.language), forms)


@pytest.mark.parametrize("spec", ["atis", "overnight:calendar"])
def test_every_form_of_another_notation_comes_back(shared_data, spec):
    shared_data(spec.partition(":")[0])
    data = read_form_set(spec)
    forms = [example.form for example in (*data.train, *data.dev, *data.test)]
    assert_round_trips(Setting(data.notation, Config()), forms)
