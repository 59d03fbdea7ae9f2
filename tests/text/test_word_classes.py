import random
from itertools import combinations

import numpy as np
import pytest

from scanner.text.clusters import Window, brown_clusters
from scanner.text.lsa import learn_lsa

KINDS = [["cheap", "fancy", "good"], ["thai", "greek", "french"], ["food", "meals"], ["here", "nearby"]]


@pytest.fixture
def text():
    chance = random.Random(0)
    return [[chance.choice(kind) for kind in KINDS] for _ in range(300)] + [["once"]]


def test_lsa_makes_words_of_one_kind_the_nearest(text):
    space = learn_lsa(text, 4)
    for kind in KINDS:
        nearness = space.vectors @ space.vectors_of(kind)[0]
        assert {space.words[n] for n in np.argsort(-nearness)[: len(kind)]} == set(kind)
    assert not space.vectors_of(["once"]).any()


def test_brown_clusters_are_the_kinds_of_word(text):
    paths = brown_clusters(text, len(KINDS))
    assert [len({paths[word] for word in kind}) for kind in KINDS] == [1] * len(KINDS)
    assert len(set(paths.values())) == len(KINDS)


def test_too_little_text_gives_no_classes():
    assert (learn_lsa([["once"]], 10).words, brown_clusters([["once"]], 10)) == ([], {})
    assert learn_lsa([["twice"]] * 2, 10).words == list(brown_clusters([["twice"]] * 2, 10)) == ["twice"]


def test_the_gains_of_merges_equal_brute_force():
    def quality(bigrams, counts):
        return (bigrams * np.log(np.maximum(bigrams, 1) / np.outer(counts, counts))).sum()

    bigrams = np.random.default_rng(0).integers(0, 4, (6, 6))
    window = Window(6, 1000)
    for n in range(6):
        window.put(n, bigrams[n], bigrams[:, n], 30 + n)
    _, gone = window.merge_best()
    left = [n for n in range(6) if n != gone]
    bigrams, counts = window.bigrams[np.ix_(left, left)], window.counts[left]
    for a, b in combinations(range(5), 2):
        pool = np.eye(5)
        pool[a, b] = 1
        pool = np.delete(pool, b, 0)
        expected = quality(pool @ bigrams @ pool.T, pool @ counts) - quality(bigrams, counts)
        assert window.gains()[left[a], left[b]] == pytest.approx(expected)
