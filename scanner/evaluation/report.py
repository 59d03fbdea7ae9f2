"""Scores a model on examples."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from scanner.data.examples import Example
from scanner.errors import DataError, ScannerError
from scanner.evaluation.metrics import answer_f1, first_is_right, same_answer
from scanner.funql.operands import unordered
from scanner.funql.reader import parse
from scanner.kb.denotation import Status
from scanner.parsers.answer import Answer, Parse
from scanner.parsers.model import Model


class Scores(Protocol):
    @property
    def scores(self) -> dict[str, float]:
        """`examples`, then the measures in per cent."""

    @property
    def predictions(self) -> Sequence[Any]:
        """One Struct for each example, for `--predictions`."""

    @property
    def errors(self) -> Sequence[Any]:
        """The wrong predictions. Each has `question`, `expected` and `got`, for `--errors`."""


class Prediction(Struct, frozen=True):
    question: str
    status: Status
    funql: str | None
    answer: list[Any]
    gold_funql: str | None
    gold_answer: list[Any]
    exact: bool
    correct: bool
    """Whether the answer is right. A refusal never is, even where the right answer is empty."""
    f1: float
    hit: bool
    """Whether the answer's first item is right."""
    confidence: float
    ungrounded: str | None
    message: str | None

    @property
    def expected(self) -> object:
        return self.gold_funql or self.gold_answer

    @property
    def got(self) -> object:
        return self.funql or self.message


class Report(Struct, frozen=True):
    predictions: list[Prediction]
    executed: bool = True
    """False where the knowledge base has no facts. Then an exact match is all that counts as correct."""

    @property
    def scores(self) -> dict[str, float]:
        """The number of examples, and percentages. A measure that applies to no example is left out."""
        everything = self.predictions
        answered = [p for p in everything if p.status in ("answered", "empty")]
        measures: dict[str, Sequence[float]] = {
            "exact_match": [p.exact for p in everything if p.gold_funql is not None],
            "denotation_accuracy": [p.correct for p in everything],
            "non_empty_accuracy": [p.correct for p in everything if p.gold_answer],
            "f1": [p.f1 for p in everything if p.gold_funql is None],
            "hits_at_1": [p.hit for p in everything if p.gold_funql is None],
            "coverage": [p.status in ("answered", "empty") for p in everything],
            "precision": [p.correct for p in answered],
        }
        if not self.executed:
            measures = {name: measures[name] for name in ("exact_match", "coverage", "precision")}
        return {"examples": len(everything), **percentages(measures)}

    @property
    def errors(self) -> list[Prediction]:
        return [prediction for prediction in self.predictions if not prediction.correct]


def percentages(measures: Mapping[str, Sequence[float]]) -> dict[str, float]:
    """The mean of each measure that has any values."""
    return {name: round(100 * sum(hits) / len(hits), 2) for name, hits in measures.items() if hits}


def score(model: Model, examples: Sequence[Example]) -> Report:
    if model.kb.schema.phrasebook:
        parses = model.parse_many([example.question for example in examples])
        return Report([_compared(*pair) for pair in zip(examples, parses, strict=True)], executed=False)
    answers = model.ask_many([example.question for example in examples])
    return Report([_judged(model, *pair) for pair in zip(examples, answers, strict=True)])


def _compared(example: Example, found: Parse) -> Prediction:
    if example.form is None:
        raise DataError(f"{example.origin}: this model has no facts, so an example needs a funql")
    exact = found.funql is not None and unordered(parse(found.funql)) == unordered(example.form)
    return Prediction(
        question=example.question,
        status=found.status,
        funql=found.funql,
        answer=[],
        gold_funql=str(example.form),
        gold_answer=[],
        exact=exact,
        correct=exact,
        f1=exact,
        hit=exact,
        confidence=found.score,
        ungrounded=found.ungrounded,
        message=found.message,
    )


def _judged(model: Model, example: Example, answer: Answer) -> Prediction:
    """Against a gold form or gold `ids`, entities are compared by identifier, so that namesakes differ."""
    gold_funql = None if example.form is None else str(example.form)
    if example.form is None or example.answer is not None:
        gold_answer = example.answer or []
        pair = (answer.ids, list(example.ids)) if example.ids else (answer.answer, gold_answer)
    else:
        try:
            gold = model.kb.query(example.form)
        except ScannerError as problem:
            raise DataError(f"{example.origin}: {problem}") from None
        gold_answer, pair = gold.answer, (answer.ids, gold.ids)
    answered = answer.status in ("answered", "empty")
    return Prediction(
        question=example.question,
        status=answer.status,
        funql=answer.funql,
        answer=answer.answer,
        gold_funql=gold_funql,
        gold_answer=gold_answer,
        exact=answered and answer.funql == gold_funql,
        correct=answered and same_answer(*pair),
        f1=answered * answer_f1(*pair),
        hit=answered and first_is_right(*pair),
        confidence=answer.confidence,
        ungrounded=answer.ungrounded,
        message=answer.message,
    )
