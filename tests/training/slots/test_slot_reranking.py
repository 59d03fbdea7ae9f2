import math
import random

import pytest

import scanner
from scanner.config import Config, changed
from scanner.errors import DataError
from scanner.parsers.slots.reranker import SlotReranker, readings_of
from scanner.rerank.ranker import Leaves
from scanner.rerank.trees import Tree
from scanner.slots.spans import Hypothesis, Span, Tagged
from scanner.slots.usage import Usage
from scanner.training.slots import reranking

WORDS = {"Price": ["cheap", "fancy", "pricey"], "Cuisine": ["thai", "greek", "french"]}


def requests(count):
    chance = random.Random(0)
    labels = [chance.choice(list(WORDS)) for _ in range(count)]
    return [Tagged(("some", chance.choice(WORDS[label]), "food"), (Span(1, 2, label),)) for label in labels]


def leaning(label):
    ranked = sorted(WORDS, key=label.__ne__)
    return [Hypothesis((Span(1, 2, name),), math.log(p)) for name, p in zip(ranked, (0.5, 0.3), strict=True)]


def config(encoder="none", **kernels):
    return changed(Config(), [{"parser": "slots", "encoder": {"name": encoder}, "kernels": kernels}])


def train(count, **settings):
    return reranking.train_reranker(requests(count), config(**settings), 0, False, None)


@pytest.fixture
def tagger(monkeypatch):
    """Stands a function of a sentence in for the cross-validated taggers."""
    return lambda lists: monkeypatch.setattr(
        reranking, "cross_validated", lambda some, *_: [*map(lists, some)]
    )


def test_a_hypothesis_as_a_tree_and_flat_features():
    names = [Span(1, 2, "cuisine")]
    reading, other = readings_of(
        ("Some", "Thai", "food"),
        leaning("Price"),
        Leaves({"thai": "01"}),
        Usage.of(requests(40)),
        lambda _: names,
    )
    segments = "some", Tree("Price", ("thai", Tree("#01"))), "food"
    assert reading.tree == Tree("ROOT", segments)
    assert {"O Price O", "Price is cuisine"} <= reading.features.keys()
    assert reading.evidence["words"] < other.evidence["words"]
    assert "slot seen 3, 4/4" in other.evidence


def test_by_default_it_is_kept_only_where_it_helps(tagger):
    tagger(lambda sentence: leaning(sentence.spans[0].label))
    assert train(500) == ({}, {"kept": False, "errors_without": 0, "errors_with": 0})
    tagger(lambda sentence: leaning("Price"))
    assert not train(500, encoder="bilstm").files
    files, record = train(500)
    assert record["errors_with"] == 0 < record["errors_without"]

    reranker = SlotReranker.load(files, None)
    unlikely = Hypothesis((), -20)
    best, second, last = reranker.rerank(("some", "thai", "food"), [*leaning("Price"), unlikely])
    assert (best.spans[0].label, last) == ("Cuisine", unlikely)
    assert math.exp(best.log_probability) + math.exp(second.log_probability) == pytest.approx(0.8)


def test_the_users_text_makes_an_unseen_word_like_a_seen_one(tagger, tmp_path):
    tagger(lambda sentence: leaning("Price"))
    text = tmp_path / "text.txt"
    text.write_text("".join(f"We love {word} cooking.\n" for word in [*WORDS["Cuisine"], "Oaxacan"] * 10))
    reranker = SlotReranker.load(
        train(40, kernel="sk+bc", text=str(text), clusters=5, flat=False).files, None
    )
    assert "oaxacan" in reranker.ranker.leaves.clusters
    best = reranker.rerank(("some", "Oaxacan", "food"), leaning("Price"))[0]
    assert best.spans[0].label == "Cuisine"
    text.write_text("\n")
    with pytest.raises(DataError, match="has no words"):
        train(40, kernel="sk", text=str(text))


def test_a_saved_model_reranks(tmp_path):
    lines = (f"some O\n{words[1]} B-{spans[0].label}\nfood O\n\n" for words, spans, _ in requests(20))
    (tmp_path / "requests.bio").write_text("".join(lines))
    barely_trained = changed(config(kernel="ptk", folds=2), [{"slots": {"feature_epochs": 1}}])
    scanner.train(
        tmp_path / "model", examples=tmp_path / "requests.bio", config=barely_trained, progress=False
    )
    model = scanner.load(tmp_path / "model")
    assert model.reranker and model.training["reranker"]["kept"]
    words = ("some", "thai", "food")
    assert model.best([words])[0].log_probability != model.tagger.n_best([words], 1)[0][0].log_probability
    assert model.parse("some thai food").frame == {"Cuisine": ["thai"]}
    assert model.parse("").status == "not_understood"
