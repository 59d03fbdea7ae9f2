import numpy as np

from scanner.slots.features import Index, features_of
from scanner.slots.lattice import layout_of
from scanner.slots.spans import Span, Tagged
from scanner.slots.vocabulary import Vocabulary, batches_of, learn_vocabulary


def phrase(text, start, end):
    layout = layout_of(len(text.split()), 4)
    return features_of([text.split()], layout, None).phrases[0, layout.number(start, end)]


def test_a_phrase_has_one_hash_wherever_it_stands_and_however_it_is_spelled():
    assert phrase("le café", 0, 2) == phrase("go to LE Cafe\u0301 now", 2, 4)
    assert len({phrase("a b a", *ends) for ends in [(0, 1), (0, 2), (1, 3), (0, 3)]}) == 4


def test_an_index_finds_just_its_hashes_also_where_they_share_a_bucket():
    hashes = np.unique(np.random.default_rng(0).integers(1, 2**63, 5000).astype(np.uint64) * np.uint64(2))
    index = Index(hashes)
    assert index.numbers(hashes).tolist() == list(range(1, 5001))
    assert not index.numbers(hashes + np.uint64(1)).any()
    assert not Index(hashes[:0]).numbers(hashes).any()


def test_the_lexicon_feature_leaves_out_the_sentence_itself():
    sentences = [Tagged(("in", city), (Span(1, 2, "City"),)) for city in ("doha", "doha", "lima")]
    learned, (group,) = learn_vocabulary(sentences, None, 1)
    vocabulary = Vocabulary.from_bytes(learned.to_bytes())
    features = features_of([("in", "lima"), ("in", "oslo")], group.layout, None)
    seen_once, unseen = vocabulary.inputs(features, group.layout)["lexicon"][:, -1]
    assert seen_once != unseen
    assert group.inputs["lexicon"][:, -1].tolist() == [seen_once, seen_once, unseen]
    assert (vocabulary.knows("Lima"), vocabulary.knows("oslo")) == (True, False)


def test_batches_of_long_sentences_are_small():
    batches = [positions for positions, _ in batches_of([["a"] * 500] * 50 + [[], ["a"]], 20, 100)]
    assert sorted(at for batch in batches for at in batch) == [*range(50), 51]
    assert max(map(len, batches)) < 5
