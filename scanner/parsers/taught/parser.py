"""A parser with lessons laid over it."""

import logging
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import starmap

from msgspec.structs import replace

from scanner.errors import DataError, ScannerError
from scanner.funql.lowering import lower
from scanner.funql.reader import parse
from scanner.funql.tree import Call, Form, call
from scanner.grounding.linker import Linker
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.parser import Candidate, Interpretation, Parser
from scanner.parsers.taught.definitions import defined, membership, pinned
from scanner.parsers.taught.lessons import Lesson
from scanner.parsers.taught.meanings import read_meaning
from scanner.parsers.taught.phrases import Use
from scanner.parsers.taught.questions import TaughtQuestions
from scanner.parsers.taught.spelling import Respelled
from scanner.parsers.taught.times import as_of
from scanner.parsers.taught.words import Edit, TaughtWords
from scanner.text.english import root
from scanner.text.tokens import name_key


def read_form(funql: str, kb: KnowledgeBase) -> Form:
    """A taught form, under `answer`. It must mean something on this knowledge base."""
    form = parse(funql)
    if unknown := lower(form, kb.language).unknown:
        raise DataError(f"the knowledge base has no {unknown[0]}")
    return form if isinstance(form, Call) and form.name == "answer" else call("answer", form)


def meaning_today(lesson: Lesson) -> str:
    if lesson.on is None:
        return lesson.meaning
    return str(as_of(parse(lesson.meaning), lesson.said or lesson.text, lesson.on, date.today()))


class TaughtParser:
    """A lesson that no longer fits the knowledge base is left out, with a warning."""

    def __init__(self, parser: Parser, kb: KnowledgeBase, linker: Linker, lessons: Sequence[Lesson]) -> None:
        self.name, self._parser, self._language = parser.name, parser, kb.language
        self._words, self._questions = TaughtWords(kb, linker), TaughtQuestions(kb.language)
        self._linker = linker
        self.faults: dict[Lesson, str] = {}
        for lesson in sorted(lessons, key=lambda lesson: lesson.kind != "word"):
            try:
                if lesson.kind == "word":
                    self._words.add(lesson.text, read_meaning(meaning_today(lesson), kb, linker))
                else:
                    named = self._named(linker.link(lesson.text, self.knows))
                    self._questions.add(named, read_form(meaning_today(lesson), kb))
            except ScannerError as problem:
                self.faults[lesson] = str(problem)
                logging.getLogger("scanner").warning(f"{lesson.origin}: this lesson is not used: {problem}")

    def knows(self, word: str) -> bool:
        return self._words.knows(word) or self._parser.knows(word)

    def concerns(self, utterance: Utterance) -> bool:
        """Whether some lesson applies to it."""
        questions = self._questions
        return bool(
            self._words.uses(utterance) or questions.exact(utterance.question) or questions.alike(utterance)
        )

    def files(self) -> Mapping[str, bytes]:
        return self._parser.files()

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        uses = [self._words.uses(utterance) for utterance in utterances]
        named = list(map(self._words.with_names, utterances, uses))
        variants = [list(starmap(Respelled, group)) for group in map(self._words.variants, named, uses)]
        parsed = iter(self._parser.interpret([each.utterance for group in variants for each in group], limit))
        results = []
        for utterance, found, group in zip(named, uses, variants, strict=True):
            readings = [self._defined(each.as_typed(next(parsed)), each.edits) for each in group]
            if direct := membership(utterance, found, self._language):
                readings = [Interpretation(utterance, [direct])]
            else:
                pairs = zip(readings, group, strict=True)
                whole = [
                    r for r, each in pairs if r.candidates and any(edit.condition for edit in each.edits)
                ]
                readings = whole or readings
            result = self._recalled(utterance, _best(utterance, found, readings), limit)
            results.append(replace(result, notes=[*result.notes, *self._unused(utterance.question)]))
        return results

    def _unused(self, question: str) -> list[str]:
        """The answer itself says so where the parser's own sense of a word takes a lesson's place."""
        said = _roots(question) if self.faults else ""
        return [
            f'the lesson about "{lesson.text}" is not used: {fault}'
            for lesson, fault in self.faults.items()
            if _roots(lesson.text) in said
        ]

    def _named(self, utterance: Utterance) -> Utterance:
        return self._words.with_names(utterance, self._words.uses(utterance))

    def _guessed(self, utterance: Utterance, reading: Interpretation) -> Utterance:
        """With its misspelled names, which the linker leaves to the grammar parser."""
        is_plain = reading.candidates and not any(word.guessed for word in reading.utterance.words)
        if is_plain or not self._questions.may_be_alike(utterance):
            return utterance
        words, questions = self._words, self._questions
        return self._named(
            self._linker.link(utterance.question, lambda w: words.knows(w) or questions.knows(w))
        )

    def _defined(self, reading: Interpretation, edits: Sequence[Edit]) -> Interpretation:
        if not edits:
            return reading
        candidates = [c for c in (pinned(c, edits, self._language) for c in reading.candidates) if c]
        changed = [defined(c, reading.utterance, edits, self._words, self._language) for c in candidates]
        # A worse reading must not win just because the definition happens to fit it.
        kept = [c for c in changed if c] if changed and changed[0] else []
        return replace(reading, candidates=kept)

    def _recalled(self, utterance: Utterance, reading: Interpretation, limit: int) -> Interpretation:
        """A taught form comes first, and what the parser found follows it."""
        if form := self._questions.exact(utterance.question):
            utterance, note = Utterance(utterance.question, ()), "as taught"
        elif alike := self._questions.alike(utterance) or self._questions.alike(
            utterance := self._guessed(utterance, reading)
        ):
            form, note = alike[0], f'as taught for "{alike[1]}"'
        else:
            return reading
        same = next((c for c in reading.candidates if c.form == form), Candidate(form, 1.0))
        others = [replace(c, confidence=0.0) for c in reading.candidates if c.form != form]
        return Interpretation(utterance, [replace(same, confidence=1.0), *others][:limit], notes=[note])


def _roots(text: str) -> str:
    return f" {' '.join(map(root, name_key(text).split()))} "


def _best(utterance: Utterance, uses: Sequence[Use], readings: Sequence[Interpretation]) -> Interpretation:
    taught = [utterance.question[use.start : use.end] for use in uses]
    if understood := [reading for reading in readings if reading.candidates]:
        best = max(understood, key=lambda reading: reading.candidates[0].confidence)
        return replace(best, notes=[*best.notes, *(f'took "{word}" as taught' for word in taught)])
    best = min(readings, key=lambda reading: len(reading.unplaced), default=Interpretation(utterance))
    return replace(best, unplaced=best.unplaced or taught)
