import itertools
import math
from typing import NamedTuple

import numpy as np
import pytest

from scanner.transition.search import beam_search


class Walk(NamedTuple):
    """A toy game: three moves, each 0, 1 or 2."""

    moves: tuple = ()
    finished: bool = False


class Table:
    def __init__(self, inputs, dead_end=None):
        weights = np.random.default_rng(0).random((inputs, 4, 3))
        self.scores = np.log(weights / weights.sum(-1, keepdims=True)).astype(np.float32)
        self.dead_end = dead_end

    def score(self, inputs, beams, count):
        scores = np.zeros((len(inputs), max(map(len, beams)), 3), np.float32)
        for row, (source, beam) in enumerate(zip(inputs, beams, strict=True)):
            for column, hypothesis in enumerate(beam):
                scores[row, column] = self.scores[source, (3, *hypothesis.state.moves)[-1]]
        best = np.argsort(-scores)[:, :, :count]
        return np.take_along_axis(scores, best, 2).tolist(), best.tolist()

    def advance(self, source, state, action):
        return None if action == self.dead_end else Walk((*state.moves, action), len(state.moves) == 2)

    def total(self, source, moves):
        return sum(
            self.scores[source, before, move] for before, move in zip((3, *moves), moves, strict=False)
        )


def test_a_wide_beam_equals_brute_force():
    table = Table(4)
    for source, found in enumerate(beam_search([Walk()] * 4, table, 27, math.inf, -1e9)):
        totals = sorted((table.total(source, m) for m in itertools.product(range(3), repeat=3)), reverse=True)
        assert [hypothesis.score for hypothesis in found] == pytest.approx(totals, abs=1e-5)
        assert tuple(step.action for step in found[0].history()) == found[0].state.moves


def test_width_one_is_greedy():
    table = Table(1)
    moves = [3]
    for _ in range(3):
        moves.append(int(table.scores[0, moves[-1]].argmax()))
    assert beam_search([Walk()], table, 1, math.inf, -1e9)[0][0].state.moves == tuple(moves[1:])


def test_dead_ends_margin_and_floor():
    (found,) = beam_search([Walk()], Table(1, dead_end=1), 27, math.inf, -1e9)
    assert sorted(hypothesis.state.moves for hypothesis in found) == list(itertools.product((0, 2), repeat=3))
    (close,) = beam_search([Walk()], Table(1), 27, 1.0, -1e9)
    assert 0 < close[0].score - close[-1].score <= 1.0
    assert beam_search([Walk()], Table(1), 27, 1.0, -0.01) == [[]]
