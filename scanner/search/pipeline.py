"""A query goes to the parser of its domain, or to none, and is then given an intent."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from scanner.data.queries import NONE, Query, label_key
from scanner.kb.denotation import Status
from scanner.parsers import folder
from scanner.parsers.answer import Answer, Parse
from scanner.parsers.model import Model, batches
from scanner.parsers.word_lists import WordListModel
from scanner.search.classifier import Classifier, Signals
from scanner.search.signals import Recogniser
from scanner.text.tokens import MAX_CHARACTERS, name_key

PARSER = "search"
MODELS = "models"
_SECOND_CHANCE = 0.05
"""How likely another domain must be to get a query that the likeliest one's parser did not understand."""

_MAX_CHANCES = round(1 / _SECOND_CHANCE)


class Layout(Struct, frozen=True):
    models: list[str]
    intents: dict[str, list[str]]
    """For each domain, the intents that its training queries had."""


class Routed(Struct, kw_only=True):
    question: str
    status: Status = "answered"
    domain: str | None = None
    domain_confidence: float | None = None
    intent: str | None = None
    intent_confidence: float | None = None
    result: Answer | Parse | None = None
    """What the domain's model gave, if it has one: an answer, or from word lists a parse."""
    message: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)


class Search:
    """Threads can share it. Either classifier may be missing, and a domain need not have a model."""

    def __init__(
        self,
        models: Mapping[str, Model],
        domains: Classifier | None,
        intents: Classifier | None,
        domain_intents: Mapping[str, list[str]],
        training: dict[str, Any],
    ) -> None:
        self.models, self.domains, self.intents, self.training = dict(models), domains, intents, training
        self._domain_intents = dict(domain_intents)
        self._recogniser = Recogniser(models)

    def ask(self, question: str) -> Routed:
        return self.ask_many([question])[0]

    def ask_many(self, questions: Iterable[str]) -> list[Routed]:
        results = []
        for given in batches(questions):
            batch = [_admitted(question) for question in given]
            admitted = [routed for routed in batch if routed.message is None]
            signals = [self._recogniser.signals(routed.question) for routed in admitted]
            self._route(admitted, signals)
            self._detect_intents(admitted, signals)
            results += batch
        return results

    def evaluate(self, queries: Sequence[Query]) -> dict[str, float]:
        """The number of queries, and the percentage with the right domain and with the right intent."""
        pairs = list(zip(queries, self.ask_many(query.question for query in queries), strict=True))
        hits = {
            "domain_accuracy": [
                label_key(got.domain or NONE) == label_key(query.domain)
                for query, got in pairs
                if query.domain
            ],
            "intent_accuracy": [
                label_key(got.intent) == label_key(query.intent) for query, got in pairs if query.intent
            ],
        }
        shares = {name: round(100 * sum(found) / len(found), 2) for name, found in hits.items() if found}
        return {"examples": len(queries), **shares}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model folder. Each domain's model, with its KB, is copied to `models/NAME` in it."""
        folder.prepare(Path(path))
        for name, model in self.models.items():
            model.save(Path(path) / MODELS / name)
        files = {"search.json": msgspec.json.encode(Layout(list(self.models), self._domain_intents))}
        for name, classifier in (("domains", self.domains), ("intents", self.intents)):
            files |= classifier.files(name) if classifier else {}
        folder.write(Path(path), PARSER, files, None, self.training)

    def _route(self, batch: Sequence[Routed], signals: Sequence[Signals]) -> None:
        if self.domains is None:
            return
        rows = self.domains.probabilities([routed.question for routed in batch], signals).tolist()
        rankings = [sorted(zip(row, self.domains.labels, strict=True), reverse=True) for row in rows]
        for routed, ((confidence, domain), *_) in zip(batch, rankings, strict=True):
            routed.domain, routed.domain_confidence = None if domain == NONE else domain, confidence
            if domain == NONE:
                routed.status, routed.message = "not_understood", "it belongs to none of the domains"
        for rank in range(min(len(self.domains.labels), _MAX_CHANCES) if self.models else 0):
            turns: dict[str, list[tuple[Routed, float]]] = {}
            for routed, ranking in zip(batch, rankings, strict=True):
                confidence, name = ranking[rank]
                is_due = not rank or (routed.status == "not_understood" and confidence >= _SECOND_CHANCE)
                if is_due and name in self.models:
                    turns.setdefault(name, []).append((routed, confidence))
            for name, turn in turns.items():
                results = _results(self.models[name], [routed.question for routed, _ in turn])
                for (routed, confidence), result in zip(turn, results, strict=True):
                    if not rank or (isinstance(result, Answer) and result.status in ("answered", "empty")):
                        routed.domain, routed.domain_confidence = name, confidence
                        routed.result, routed.status, routed.message = result, result.status, result.message

    def _detect_intents(self, batch: Sequence[Routed], signals: Sequence[Signals]) -> None:
        if self.intents is None:
            return
        rows = self.intents.probabilities([routed.question for routed in batch], signals).tolist()
        for routed, row in zip(batch, rows, strict=True):
            possible = self._domain_intents.get(routed.domain or NONE, []) + self._domain_intents.get("", [])
            chances = {
                label: p for label, p in zip(self.intents.labels, row, strict=True) if label in possible
            }
            if chances:
                routed.intent = max(chances, key=chances.__getitem__)
                routed.intent_confidence = chances[routed.intent] / (sum(chances.values()) or 1)


def _admitted(question: str) -> Routed:
    message = None
    if len(question) > MAX_CHARACTERS:
        message = f"a query may have at most {MAX_CHARACTERS:,} characters"
    elif not name_key(question):
        message = "the query has no words"
    return Routed(question=question, status="not_understood" if message else "answered", message=message)


def _results(model: Model, questions: Sequence[str]) -> Sequence[Answer | Parse]:
    return model.parse_many(questions) if isinstance(model, WordListModel) else model.ask_many(questions)
