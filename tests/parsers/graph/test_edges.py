from itertools import product

import numpy as np

from scanner.parsers.graph.edges import best_tree, choose_edges
from scanner.parsers.graph.inventory import Shape


def is_tree(sources):
    def top(node):
        for _ in sources:
            node = sources[node]
        return node

    return list(sources[1:]).count(0) == 1 and not any(map(top, range(len(sources))))


def test_the_tree_is_the_best_of_all_trees_with_one_top():
    chance = np.random.default_rng(0)
    for size in range(2, 7):
        trees = np.array(
            [(0, *rest) for rest in product(range(size), repeat=size - 1) if is_tree((0, *rest))]
        )
        nodes = np.arange(1, size)
        for _ in range(100):
            scores = chance.normal(size=(size, size))
            assert best_tree(scores).tolist() == trees[scores[nodes, trees[:, 1:]].sum(1).argmax()].tolist()


def scores_of(size, likely):
    scores = np.full((size, size), -9.0)
    for (source, target), score in likely.items():
        scores[target, source] = score
    return scores


def test_parts_are_joined_by_their_best_edge_and_one_top_is_chosen():
    scores = scores_of(5, {(0, 1): 1, (0, 3): 2, (1, 2): 3, (3, 4): 3, (2, 4): -1, (4, 1): -2})
    loose = Shape(one_top=False, connected=False, rooted=False, tree=False, anchored=True)
    strict = Shape(one_top=True, connected=True, rooted=False, tree=False, anchored=True)
    assert sorted(choose_edges(scores, loose, None, [])) == [(0, 1), (0, 3), (1, 2), (3, 4)]
    assert sorted(choose_edges(scores, strict, None, [])) == [(0, 3), (1, 2), (2, 4), (3, 4)]


def test_a_nested_tree_is_kept_with_its_reentrancies_and_a_leaf_has_one_edge():
    scores = scores_of(5, {(4, 3): 2, (2, 3): 5, (3, 2): 5})
    shape = Shape(one_top=True, connected=True, rooted=True, tree=False, anchored=False)
    assert sorted(choose_edges(scores, shape, [0, 0, 1, 1, 1], [2])) == [
        (0, 1),
        (1, 2),
        (1, 3),
        (1, 4),
        (4, 3),
    ]
