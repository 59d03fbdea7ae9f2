"""Scores a slot parser: span F1, the same with the Other segments, and the oracle of its n-best lists."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from scanner.config import TrainingConfig
from scanner.data.examples import Examples, hold_out
from scanner.data.slots import read_corpus, sentences_of
from scanner.parsers.slots.model import SlotModel
from scanner.slots.scoring import count, oracle
from scanner.slots.spans import Hypothesis, Span, Spans, Tagged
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
    """A sentence that came as text is cut by the model, so that its gold spans give nothing away."""
    extents = [model.cut(sentence.text) for sentence in sentences]
    inputs = [
        [sentence.text[start:end] for start, end in words] if sentence.text else sentence.words
        for sentence, words in zip(sentences, extents, strict=True)
    ]
    best, lists = [spans for spans, _ in model.best(inputs)], model.tagger.n_best(inputs, ORACLES[-1])
    for number, sentence in enumerate(sentences):
        if sentence.text:
            convert = _Conversion(extents[number], extents_of(sentence.words, sentence.text))
            best[number] = convert(best[number])
            lists[number] = [Hypothesis(convert(spans), chance) for spans, chance in lists[number]]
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
        **{f"oracle_at_{n}": count(sentences, oracle(sentences, lists, n)).f1 for n in ORACLES},
    }
    rounded = {name: round(value, 2) for name, value in measures.items()}
    return SlotReport({"examples": len(sentences), **rounded}, predictions)


class _Conversion:
    """From spans of the model's words to spans of the gold words that they touch."""

    def __init__(self, own: Sequence[Extent], gold: Sequence[Extent]) -> None:
        self._starts = [sum(end <= start for _, end in gold) for start, _ in own]
        self._ends = [sum(start < end for start, _ in gold) for _, end in own]

    def __call__(self, spans: Spans) -> Spans:
        return tuple(Span(self._starts[start], self._ends[end - 1], label) for start, end, label in spans)


def _shown(words: Sequence[str], spans: Spans) -> str:
    return "; ".join(f"{label}: {' '.join(words[start:end])}" for start, end, label in spans)
