from itertools import pairwise

import numpy as np
import pytest

from scanner.slots.lattice import Lattice, layout_of


def segmentations(start, words, longest, labels):
    if start == words:
        yield []
    for end in range(start + 1, min(start + longest, words) + 1):
        for label in range(end - start > 1, labels):
            for rest in segmentations(end, words, longest, labels):
                yield [(start, end, label), *rest]


@pytest.mark.parametrize(
    ("words", "longest", "labels", "spread"),
    [(1, 3, 3, 1), (4, 1, 3, 1), (5, 3, 3, 2), (4, 9, 4, 1), (3, 2, 1, 1), (5, 2, 2, 200)],
)
def test_inference_equals_brute_force(words, longest, labels, spread):
    random, layout = np.random.default_rng(words), layout_of(words, longest)
    scores = random.normal(0, spread, (3, len(layout.starts), labels))
    transitions = random.normal(0, 1, (labels + 1, labels + 1))
    lattice = Lattice(scores, transitions, layout)
    paths = list(segmentations(0, words, longest, labels))
    steps = [list(pairwise([-1, *(label for *_, label in path), -1])) for path in paths]
    marginals, expected = np.zeros_like(scores), np.zeros_like(transitions)
    for row in range(3):
        totals = np.array(
            [
                sum(scores[row, layout.number(start, end), label] for start, end, label in path)
                + sum(transitions[step] for step in moves)
                for path, moves in zip(paths, steps, strict=True)
            ]
        )
        log_partition = np.logaddexp.reduce(totals)
        assert lattice.log_partition[row] == pytest.approx(log_partition)

        order = (-totals).argsort()
        ranked = [[segment for segment in paths[at] if segment[2]] for at in order]
        for n in (1, 7, len(paths) + 5):
            found, found_scores = zip(*lattice.n_best(row, n), strict=True)
            assert list(found) == ranked[:n]
            assert found_scores == pytest.approx(totals[order[:n]])
        assert [part[row] for part in lattice.best()] == [ranked[0], pytest.approx(totals.max())]

        for path, moves, probability in zip(paths, steps, np.exp(totals - log_partition), strict=True):
            for start, end, label in path:
                marginals[row, layout.number(start, end), label] += probability
            for step in moves:
                expected[step] += probability
    assert lattice.marginals()[0] == pytest.approx(marginals)
    assert lattice.marginals()[1] == pytest.approx(expected)


def test_tied_segmentations_each_come_once():
    layout = layout_of(3, 3)
    paths = [tuple(path) for path, _ in Lattice(np.zeros((1, 6, 2)), np.zeros((3, 3)), layout).n_best(0, 99)]
    assert len(paths) == len(set(paths)) == len(list(segmentations(0, 3, 3, 2)))
