"""A parser and its knowledge base: a question in, an answer out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from scanner.errors import KBError, LimitError, ScannerError
from scanner.export.english import to_english
from scanner.funql.tree import Form, Literal, subforms
from scanner.grounding.ranked_linker import linker_of
from scanner.grounding.utterance import Utterance, Word
from scanner.kb.denotation import QueryResult, Status
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers import folder
from scanner.parsers.answer import Alternative, Answer, Parse
from scanner.parsers.namesakes import settle
from scanner.parsers.parser import Candidate, Interpretation, Parser, could_not_place
from scanner.parsers.taught.lessons import Lessons
from scanner.text.wording import FUNCTION_WORDS

MAX_ALTERNATIVES = 3
BATCH = 1024
"""How many questions are parsed together."""


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(several(texts))
    while batch := list(islice(remaining, BATCH)):
        yield batch


def several(texts: Iterable[str]) -> Iterable[str]:
    """One string is iterable too, and would be taken letter by letter."""
    if isinstance(texts, str):
        raise TypeError("expected a list of texts, not one string")
    return texts


class Executed(Candidate, frozen=True, kw_only=True):
    """A candidate that its parser had to execute, so that the model need not do so again."""

    result: QueryResult

    @staticmethod
    def of(candidate: Candidate, result: QueryResult) -> Executed:
        fields: dict[str, Any] = asdict(candidate) | {"result": result}
        return Executed(**fields)


class Refusal(NamedTuple):
    message: str
    status: Status = "not_understood"


class Model:
    """Threads can share a model."""

    def __init__(self, parser: Parser, kb: KnowledgeBase, training: dict[str, Any] | None = None) -> None:
        self.parser, self.kb = parser, kb
        self.training = training or {}
        """How the model was made."""
        self.linker = linker_of(kb, parser.files())
        self.lessons = Lessons()
        """What has been taught. A change to its files, by any process, holds from the next question."""
        self._taught: tuple[object, Parser] = (), parser

    def ask(self, question: str) -> Answer:
        """Parse, ground and execute. A question that cannot be answered gives a status, not an exception."""
        return self.ask_many([question])[0]

    def ask_many(self, questions: Iterable[str]) -> list[Answer]:
        """The same answers as from `ask`, faster."""
        return [self._answer(*result) for result in self._interpret(questions, 1 + MAX_ALTERNATIVES)]

    def parse(self, text: str) -> Parse:
        """The form alone."""
        return self.parse_many([text])[0]

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        parses = []
        for interpretation, refusal in self._interpret(texts, 1):
            text = interpretation.utterance.question
            if refusal:
                parses.append(Parse(text=text, **refusal._asdict()))
                continue
            best = interpretation.candidates[0]
            funql, ungrounded = str(best.form), _text(best.ungrounded)
            parses.append(
                Parse(
                    text=text,
                    status="answered",
                    score=best.confidence,
                    funql=funql,
                    ungrounded=ungrounded,
                    graph=best.graph,
                )
            )
        return parses

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model folder. It holds a copy of the knowledge base and of the lessons."""
        folder.write(Path(path), self.parser.name, self.parser.files(), self.kb, self.training)
        self.lessons.copy_to(Path(path))

    def served_by(self, url: str) -> Model:
        """This model on an endpoint that has its RDF. It keeps its schema, which saves discovering one."""
        from scanner.kb.endpoint.discovery import served
        from scanner.parsers.loading import model_of

        model = model_of(self.parser.name, served(self.kb, url), self.parser.files(), self.training)
        model.lessons = self.lessons
        return model

    def candidates(self, questions: Iterable[str], limit: int) -> list[Interpretation]:
        """For each question, up to `limit` readings, not executed."""
        parser = self.taught_parser()
        return [
            found for batch in batches(questions) for found, _ in self._interpret_batch(parser, batch, limit)
        ]

    def taught_parser(self) -> Parser:
        """The parser, with the lessons as they are now."""
        version, (seen, parser) = self.lessons.version(), self._taught
        if not version:
            return self.parser
        if version != seen:
            from scanner.parsers.taught.parser import TaughtParser

            parser = TaughtParser(self.parser, self.kb, self.linker, self.lessons.read())
            self._taught = version, parser
        return parser

    def _interpret(
        self, questions: Iterable[str], limit: int
    ) -> Iterator[tuple[Interpretation, Refusal | None]]:
        """Each question's interpretation, and the reason if it has no reading."""
        parser = self.taught_parser()
        for batch in batches(questions):
            try:
                found = self._interpret_batch(parser, batch, limit)
            except KBError as problem:  # An endpoint is asked for names and values while parsing.
                if len(batch) > 1:
                    found = [one for question in batch for one in self._interpret([question], limit)]
                else:
                    found = [(Interpretation(Utterance(batch[0], ())), Refusal(str(problem), "error"))]
            yield from found

    def _interpret_batch(
        self, parser: Parser, batch: list[str], limit: int
    ) -> list[tuple[Interpretation, Refusal | None]]:
        utterances, refusals = [], {}
        for number, question in enumerate(batch):
            try:
                utterances.append(self.linker.link(question, parser.knows))
            except LimitError as problem:
                utterances.append(Utterance(question, ()))
                refusals[number] = Refusal(str(problem))
        found = parser.interpret(utterances, limit)
        return [(one, refusals.get(number) or _refusal(one)) for number, one in enumerate(found)]

    def _answer(self, interpretation: Interpretation, refusal: Refusal | None) -> Answer:
        utterance = interpretation.utterance
        if refusal:
            return Answer(
                question=utterance.question, unplaced=list(interpretation.unplaced), **refusal._asdict()
            )
        best, *others = interpretation.candidates
        try:
            if self.kb.schema.phrasebook:
                raise KBError("this model has a schema and no facts to answer from: use `parse`")
            form, result, rivals, renamed = settle(best.form, self._execute(best), utterance.words, self.kb)
        except ScannerError as problem:
            return Answer(
                question=utterance.question, status="error", funql=str(best.form), message=str(problem)
            )
        # The parser cannot tell namesakes apart, so each is as likely as the one chosen.
        confidences = {rival: best.confidence * same_class for rival, same_class in rivals.items()}
        confidences |= {other.form: other.confidence for other in others}
        alternatives = [
            Alternative(str(other), self._reading(other), confidence)
            for other, confidence in sorted(
                islice(confidences.items(), MAX_ALTERNATIVES), key=lambda pair: -pair[1]
            )
        ]
        guesses = [
            (utterance.typed(word), self._label(word, form)) for word in utterance.words if word.guessed
        ]
        notes = [f'took "{typed}" for "{meant}"' for typed, meant in (*interpretation.corrected, *guesses)]
        result.message = "; ".join(filter(None, [*notes, *interpretation.notes, result.message])) or None
        return Answer(
            **asdict(result),
            question=utterance.question,
            ungrounded=_text(best.ungrounded),
            links=[replace(link, symbol=renamed.get(link.symbol, link.symbol)) for link in best.links],
            sparql=self._sparql(form),
            reading=self._reading(form),
            confidence=best.confidence,
            alternatives=alternatives,
            graph=best.graph,
        )

    def _execute(self, candidate: Candidate) -> QueryResult:
        if isinstance(candidate, Executed) and candidate.result.funql == str(candidate.form):
            return candidate.result
        return self.kb.query(candidate.form)

    def _label(self, word: Word, form: Form) -> str:
        """The name of what a mention stands for in the form."""
        bearers = {bearer for referent in word.referents for bearer in (referent.form, *referent.namesakes)}
        parts = (part for used in subforms(form) if used in bearers for part in subforms(used))
        return next((str(part.value) for part in parts if isinstance(part, Literal)), word.text)

    def _sparql(self, form: Form) -> str | None:
        """A form that SPARQL cannot express still has its answer."""
        try:
            return self.kb.translate(form, "sparql")
        except ScannerError:
            return None

    def _reading(self, form: Form) -> str:
        return to_english(form, self.kb.language)


def _text(form: Form | None) -> str | None:
    return None if form is None else str(form)


def _refusal(interpretation: Interpretation) -> Refusal | None:
    if interpretation.candidates:
        return None
    if interpretation.unplaced:
        return Refusal(could_not_place(dict.fromkeys(interpretation.unplaced)))
    if all(word.text in FUNCTION_WORDS and not word.referents for word in interpretation.utterance.words):
        return Refusal("found nothing to ask the knowledge base")
    return Refusal("found no reading that fits the words together; try putting it another way")
