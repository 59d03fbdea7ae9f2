"""Trains a classifier: one linear SVM for each label, with its settings chosen on held-out queries."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from scanner.errors import LimitError
from scanner.extras import require
from scanner.search.classifier import (
    Classifier,
    Floats,
    Settings,
    Signals,
    Vocabulary,
    features,
    softmax,
    vectors_name,
)
from scanner.text.embeddings import embedder

MAX_LABELS = 1_000
_MAX_WEIGHTS = 20_000_000
"""Past this many features times labels, the rarest features are left out."""
_COSTS = (1.0, 0.3, 3.0)
_VECTOR_WEIGHTS = (0.0, 1.0, 0.5)
_SHARPNESSES = np.geomspace(1, 8, 13)
_USUAL_SHARPNESS = 4.0


class Labelled(NamedTuple):
    text: str
    signals: Signals
    label: str


def fit_classifier(
    train: Sequence[Labelled], dev: Sequence[Labelled], vectors: bool
) -> tuple[Classifier, dict[str, Any]]:
    """The classifier, fitted on both parts, and a record of what was chosen. Ties go to tf-idf alone."""
    everything = [*train, *dev]
    labels = sorted({query.label for query in everything})
    if len(labels) > MAX_LABELS:
        raise LimitError(f"a classifier may have at most {MAX_LABELS:,} labels")
    queries = [features(query.text, query.signals) for query in everything]
    gold = np.searchsorted(labels, [query.label for query in everything])
    model = embedder() if vectors else None
    dense = (
        model.embed([query.text for query in everything]) if model else np.zeros((len(gold), 0), np.float32)
    )

    cost, weight, sharpness, accuracy = _COSTS[0], 0.0, _USUAL_SHARPNESS, None
    if dev:
        size = len(train)
        sparse = _matrix(_vocabulary(queries[:size], len(labels)), queries)
        for tried in ((c, w) for w in _VECTOR_WEIGHTS[: None if model else 1] for c in _COSTS):
            weights = _svm(sparse[:size], dense[:size], gold[:size], len(labels), *tried)
            margins = weights[0] + sparse[size:] @ weights[1 : 1 + sparse.shape[1]]
            margins += dense[size:] @ weights[1 + sparse.shape[1] :] if tried[1] else 0
            found = float(np.mean(margins.argmax(axis=1) == gold[size:]))
            if accuracy is None or found > accuracy:
                (cost, weight), accuracy, sharpness = tried, found, _sharpness(margins, gold[size:])
    elif model:
        weight = _VECTOR_WEIGHTS[1]

    vocabulary = _vocabulary(queries, len(labels))
    sparse = _matrix(vocabulary, queries)
    arrays = {"idf": vocabulary.idf, "plain": _svm(sparse, dense, gold, len(labels), cost, 0.0)}
    if weight:
        arrays["with_vectors"] = _svm(sparse, dense, gold, len(labels), cost, weight)
    settings = Settings(labels, list(vocabulary.names), sharpness, vectors_name() if weight else "")
    record = {"queries": len(gold), "cost": cost, "vector_weight": weight}
    return Classifier(settings, arrays), record | {"dev_accuracy": accuracy and round(100 * accuracy, 2)}


def _vocabulary(queries: Sequence[Sequence[str]], labels: int) -> Vocabulary:
    counts = Counter(chain.from_iterable(map(dict.fromkeys, queries)))
    frequencies = counts.most_common(_MAX_WEIGHTS // labels)
    idf = np.log((1 + len(queries)) / (1 + np.array([count for _, count in frequencies]))) + 1
    return Vocabulary([name for name, _ in frequencies], idf.astype(np.float32))


def _matrix(vocabulary: Vocabulary, queries: Sequence[Sequence[str]]) -> Any:
    rows, columns, values = vocabulary.cells(queries)
    return _libraries()[0].csr_matrix((values, (rows, columns)), shape=(len(queries), len(vocabulary.names)))


def _svm(sparse: Any, dense: Floats, gold: Any, labels: int, cost: float, weight: float) -> Floats:
    """A column for each label: its bias, the features' weights and, with a `weight`, the vector's."""
    matrices, linear_svc = _libraries()
    inputs = matrices.hstack([sparse, matrices.csr_matrix(dense * weight)], "csr") if weight else sparse
    weights = np.zeros((1 + inputs.shape[1], labels), np.float32)
    weights[0] = -1
    if len(set(gold)) > 1:
        with warnings.catch_warnings(action="ignore"):  # Of slow convergence, and of labels with one query.
            svm = linear_svc(C=cost, dual=True, tol=0.01, random_state=0).fit(inputs, gold)
        found = np.vstack([svm.intercept_, svm.coef_.T])
        weights[:, svm.classes_] = found if len(svm.classes_) > 2 else np.hstack([-found, found])
    weights[1 + sparse.shape[1] :] *= weight
    return weights


def _sharpness(margins: Floats, gold: Any) -> float:
    likelihoods = [
        np.log(softmax(margins * s)[np.arange(len(gold)), gold] + 1e-9).sum() for s in _SHARPNESSES
    ]
    return float(_SHARPNESSES[np.argmax(likelihoods)])


def _libraries() -> tuple[Any, Any]:
    require("search", "scipy", "sklearn", "sklearn.svm")
    from scipy import sparse
    from sklearn.svm import LinearSVC

    return sparse, LinearSVC
