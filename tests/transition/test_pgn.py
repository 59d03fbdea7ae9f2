import random

import pytest

from scanner.transition.pgn import ANY, CLOSE, SPARE_NODES, Grammar, State, node_rows, oracle

OPERATOR, NUMBER, LIST = 1, 2, 3


def grammar(root=1, **changes):
    settings = {"in_order": False, "wordless": True, "nodes_a_word": 1.0} | changes
    return Grammar([root, 2, 0, ANY], **settings)


def test_known_arities_close_nodes_at_no_step():
    nodes = [(0, OPERATOR, -1), (0, OPERATOR, 0), (1, NUMBER, 1), (2, NUMBER, 1), (3, NUMBER, 0)]
    steps = oracle(grammar(), 3, nodes)
    assert [(step.word, step.rule) for step in steps] == [node[:2] for node in nodes]
    assert [step.view.depth for step in steps] == [0, 1, 2, 2, 1]
    assert (steps[-1].view.sibling_rule, steps[-1].view.rank) == (OPERATOR, 1)
    assert all(step.view.highest == 3 for step in steps)


def test_other_nodes_and_a_root_of_several_parts_are_closed_by_a_step():
    steps = oracle(grammar(root=ANY), 2, [(1, LIST, -1), (2, NUMBER, 0), (2, NUMBER, -1)])
    assert [step.rule for step in steps] == [LIST, NUMBER, CLOSE, NUMBER, CLOSE]
    assert [step.view.highest for step in steps] == [2, 3, 3, 3, 3]


def test_a_flat_layout_never_goes_back():
    steps = oracle(grammar(root=ANY, in_order=True, wordless=False), 5, [(2, NUMBER, -1), (4, NUMBER, -1)])
    assert [step.view.lowest for step in steps] == [1, 2, 4]


@pytest.mark.parametrize("root", [1, ANY])
def test_any_legal_steps_finish_with_a_node_and_within_the_limit(root):
    chance, system = random.Random(0), grammar(root)
    for _ in range(200):
        state, steps = State(3), 0
        while not state.finished:
            view = system.view(state)
            word = chance.randint(view.lowest, view.highest)
            rule = CLOSE if word == 4 else chance.choice([OPERATOR, OPERATOR, NUMBER, LIST])
            state, steps = system.advance(state, word, rule), steps + 1
        assert 1 <= state.nodes <= 3 + SPARE_NODES
        assert steps <= 2 * state.nodes + 1


def test_rows_rank_the_children_of_a_node():
    nodes = [(0, OPERATOR, -1), (1, NUMBER, 0), (2, NUMBER, 0)]
    assert [rank for _, _, rank in node_rows(nodes)] == [0, 0, 1, 2]
