"""Scores a slot parser: span F1, the same with the Other segments, and the oracle of its n-best lists."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from scanner.config import TrainingConfig
from scanner.data.examples import Examples, hold_out
from scanner.data.slots import read_corpus, sentences_of
from scanner.parsers.model import BATCH
from scanner.parsers.slots.model import SlotModel
from scanner.slots.scoring import count, oracles
from scanner.slots.spans import Span, Spans, Tagged
from scanner.slots.words import Extent, extents_of

ORACLES = (1, 2, 5, 10, 100)


class Prediction(Struct, frozen=True):
    question: str
    expected: str
    got: str
    correct: bool


class SlotReport(NamedTuple):
    scores: dict[str, float]
    predictions: list[Prediction]

    @property
    def errors(self) -> list[Prediction]:
        return [prediction for prediction in self.predictions if not prediction.correct]


def evaluate(model: SlotModel, data: str | None, examples: Examples | None, part: str) -> SlotReport:
    if data is None:
        return score(model, sentences_of(examples or []))
    train, dev, test = read_corpus(data)
    return score(model, test if part == "test" else dev or hold_out(train, TrainingConfig().held_out)[1])


def score(model: SlotModel, sentences: Sequence[Tagged]) -> SlotReport:
    chosen = []
    for start in range(0, len(sentences), BATCH):
        batch = sentences[start : start + BATCH]
        for sentence, (own, *ranked) in zip(batch, _hypotheses(model, batch), strict=True):
            chosen.append([own, *oracles(sentence.spans, ranked, ORACLES)])
    best, *at_best = zip(*chosen, strict=True)
    predictions = [
        Prediction(s.question, _shown(s.words, s.spans), _shown(s.words, spans), spans == s.spans)
        for s, spans in zip(sentences, best, strict=True)
    ]
    counts = count(sentences, best)
    measures = {
        "f1": counts.f1,
        "precision": counts.precision,
        "recall": counts.recall,
        "exact_match": 100 * sum(prediction.correct for prediction in predictions) / len(sentences),
        "f1_with_other": count(sentences, best, other=True).f1,
        **{f"oracle_at_{n}": count(sentences, found).f1 for n, found in zip(ORACLES, at_best, strict=True)},
    }
    rounded = {name: round(value, 2) for name, value in measures.items()}
    return SlotReport({"examples": len(sentences), **rounded}, predictions)


def _hypotheses(model: SlotModel, sentences: Sequence[Tagged]) -> Iterator[list[Spans]]:
    """For each sentence, the model's slots and then the tagger's n best.

    A sentence that came as text is cut by the model, so that its gold spans give nothing away.
    """
    extents = [model.cut(sentence.text) for sentence in sentences]
    inputs = [
        [sentence.text[start:end] for start, end in words] if sentence.text else sentence.words
        for sentence, words in zip(sentences, extents, strict=True)
    ]
    lists = model.tagger.n_best(inputs, ORACLES[-1])
    for sentence, own, words, hypotheses in zip(sentences, extents, inputs, lists, strict=True):
        best = (model.reranker.rerank(words, hypotheses) if model.reranker else hypotheses)[0]
        found = [spans for spans, _ in (best, *hypotheses)]
        yield _converted(found, own, extents_of(sentence.words, sentence.text)) if sentence.text else found


def _converted(found: Sequence[Spans], own: Sequence[Extent], gold: Sequence[Extent]) -> list[Spans]:
    """From spans of the model's words to spans of the gold words that they touch."""
    starts = [sum(end <= start for _, end in gold) for start, _ in own]
    ends = [sum(start < end for start, _ in gold) for _, end in own]
    return [tuple(Span(starts[first], ends[last - 1], label) for first, last, label in s) for s in found]


def _shown(words: Sequence[str], spans: Spans) -> str:
    return "; ".join(f"{label}: {' '.join(words[start:end])}" for start, end, label in spans)
