import random
from itertools import combinations
from math import inf, prod

import numpy as np
import pytest

from scanner.rerank import partial_tree
from scanner.rerank.kernel import Support, TreeKernel
from scanner.rerank.preference import Preferences, preference_gram
from scanner.rerank.ranker import Judged, KernelRanker, Leaves, Reading
from scanner.rerank.trees import Forest, Tree
from scanner.text.lsa import WordSpace

SPACE = WordSpace(["thai", "greek", "cheap", "A"], np.float32([[1, 0], [0.8, 0.6], [0, 1], [-0.6, 0.8]]))
KERNELS = [TreeKernel(0.4, 0.4), TreeKernel(1.0, 1.0), TreeKernel(0.7, 0.9, SPACE)]


def random_trees(count, seed, labels="AB", depth=3):
    chance = random.Random(seed)

    def tree(depth):
        children = (
            tree(depth - 1) if depth > 1 and chance.random() < 0.6 else chance.choice([*SPACE.words, "rare"])
            for _ in range(chance.randint(0, 4))
        )
        return Tree(chance.choice(labels), tuple(children))

    return [tree(depth) for _ in range(count)]


def nodes(tree):
    return (
        [tree]
        if isinstance(tree, str)
        else [tree, *(node for child in tree.children for node in nodes(child))]
    )


def brute_force(kernel, left, right):
    """The definition, with every pair of subsequences spelled out."""
    lam, mu, space = kernel

    def delta(a, b):
        if isinstance(a, str) and isinstance(b, str):
            similarity = np.dot(*space.vectors_of([a, b]))
            return mu * lam**2 * (1 if a == b else similarity)
        if isinstance(a, str) or isinstance(b, str) or a.label != b.label:
            return 0
        below = [[delta(x, y) for y in b.children] for x in a.children]
        matches = (
            lam ** (I[-1] - I[0] + 1 + J[-1] - J[0] + 1)
            * prod(below[i][j] for i, j in zip(I, J, strict=True))
            for size in range(1, len(a.children) + 1)
            for I in combinations(range(len(a.children)), size)  # noqa: E741
            for J in combinations(range(len(b.children)), size)
        )
        return mu * (lam**2 + sum(matches))

    return sum(delta(a, b) for a in nodes(left) for b in nodes(right))


def matrix(kernel, left, right):
    return np.array([[brute_force(kernel, a, b) for b in right] for a in left])


@pytest.fixture(params=[-1, inf], ids=["compiled", "in NumPy"])
def loops(request, monkeypatch):
    monkeypatch.setattr(partial_tree, "_STEPS_BEFORE_COMPILING", request.param)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_kernels_equal_brute_force(kernel, loops):
    left, right = random_trees(12, 0), random_trees(9, 1, "ABC")
    support, expected = Support(kernel, Forest.of(left)), matrix(kernel, left, right)
    assert support.against(Forest.of(right)) == pytest.approx(expected, rel=1e-4, abs=1e-5)
    assert support.against(Forest.of(right), 5) == pytest.approx(expected[:5], rel=1e-4, abs=1e-5)
    weights = np.float32(range(12))
    assert support.weighted(weights)(Forest.of(right)) == pytest.approx(weights @ expected, rel=1e-4)
    assert kernel.norms(left) ** 2 == pytest.approx([brute_force(kernel, t, t) for t in left], rel=1e-4)


def test_a_group_wider_than_the_vector_loop(loops):
    many, one = random_trees(4000, 2, "A", depth=1), random_trees(1, 7, "A", depth=1)
    assert len({tree for tree in many if len(tree.children) == 4}) > 256 and one[0].children
    found = Support(KERNELS[2], Forest.of(many)).against(Forest.of(one))
    assert found[-300:] == pytest.approx(matrix(KERNELS[2], many[-300:], one), rel=1e-4, abs=1e-5)


def test_a_value_worked_on_paper():
    tree = Tree("A", ("x", "y"))
    word = 0.5 * 0.5**2
    root = 0.5 * (0.5**2 + 2 * 0.5**2 * word + 0.5**4 * word**2)
    assert TreeKernel(0.5, 0.5).norms([tree]) ** 2 == pytest.approx([root + 2 * word])


def test_identical_subtrees_are_one_node():
    shared = Tree("B", ("x",))
    assert Forest.of([Tree("A", (shared, shared)), Tree("C", (shared, "x"))]).names == ["x", "B", "A", "C"]


def test_the_preference_kernel_equals_its_definition():
    kernel, trees = KERNELS[2], random_trees(30, 3, depth=2)
    pairs = np.array([(n, (n + 2) % 30) for n in range(30)])
    plain = matrix(kernel, trees, trees)
    k, (first, second) = plain / np.sqrt(np.outer(plain.diagonal(), plain.diagonal())), pairs.T
    expected = k[first][:, first] + k[second][:, second] - k[first][:, second] - k[second][:, first]
    assert preference_gram(kernel, trees, kernel.norms(trees), pairs) == pytest.approx(expected, abs=1e-4)


def readings(word):
    """The parser leans to Cuisine, whatever the word."""
    return [
        Reading(Tree("ROOT", (Tree(label, (word,)),)), score)
        for label, score in (("Cuisine", -0.5), ("Price", -1))
    ]


def test_the_smoothed_kernel_carries_a_preference_to_a_like_word():
    space = WordSpace(["thai", "cheap", "budget"], np.float32([[1, 0], [0, 1], [0, 1]]))
    errors = {"thai": [0, 2], "cheap": [2, 0]}
    lists = [Judged(readings(word), errors[word], fold) for fold in range(5) for word in errors]
    choices = {}
    for name, kernel in (("ptk", TreeKernel(0.8, 1)), ("sk", TreeKernel(0.8, 1, space))):
        ranker, held_out = Preferences(lists, kernel).learn(1, Leaves())
        assert held_out == [0, 1] * 5
        ranker = KernelRanker.from_bytes(ranker.to_bytes())
        choices[name] = [ranker.scores(readings(word)).argmax() for word in ("thai", "cheap", "budget")]
    assert choices == {"ptk": [0, 1, 0], "sk": [0, 1, 1]}


@pytest.mark.parametrize("kind", ["features", "evidence"])
def test_flat_features_decide_between_equal_trees(kind):
    pairs = [
        [Reading(Tree("A"), -0.5), Reading(Tree("A"), score, **{kind: {"named": 1}})]
        for score in (-0.6, -0.4)
    ]
    preferences = Preferences([Judged(pairs[n % 2], [1, 0], n) for n in range(8)], KERNELS[0])
    assert [preferences.learn(1, Leaves(), flat)[0].scores(pairs[0]).argmax() for flat in (True, False)] == [
        1,
        0,
    ]


def test_a_kernel_that_overflows_leaves_the_parsers_order(loops):
    ranker, _ = Preferences([Judged(readings("x"), [1, 0])], KERNELS[1]).learn(1, Leaves())
    huge = [Reading(Tree("ROOT", ("x",) * 200), -1), Reading(Tree("Price", ("x",)), -2)]
    assert ranker.scores(huge).tolist() == [-1, -2]
