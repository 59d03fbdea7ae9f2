"""Teaching a model: words, definitions, and what a question means."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from scanner.errors import DataError, LimitError, ScannerError
from scanner.evaluation.metrics import same_answer
from scanner.export.english import to_english
from scanner.funql.advice import for_ill_typed
from scanner.funql.reader import parse
from scanner.funql.tree import PARAMETER, Call, Form, subforms, substitute
from scanner.funql.types import ENTITY
from scanner.parsers.answer import Alternative
from scanner.parsers.model import Model
from scanner.parsers.parser import Interpretation
from scanner.parsers.structure import StructureModel
from scanner.parsers.taught.lessons import Lesson
from scanner.parsers.taught.meanings import Name, Wording, is_funql, read_meaning, schema_entries
from scanner.parsers.taught.parser import TaughtParser, meaning_today, read_form
from scanner.parsers.taught.times import is_relative
from scanner.parsers.word_lists import WordListModel
from scanner.text.dates import find_periods
from scanner.text.english import superlative
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS

if TYPE_CHECKING:
    from scanner.parsers.grammar.parser import GrammarParser

MAX_PHRASE_WORDS = 12
SEARCHED = 40
"""How many of the parser's readings are tried against an answer."""
MAX_FITTING = 9
_MAX_GUESSES = 100
_PER_GUESS = 4


class Taught(Struct, frozen=True):
    """A lesson that was kept, with its meaning in plain English and the file that it is in."""

    lesson: Lesson
    reading: str
    file: str


class Checked(Struct, frozen=True):
    lesson: Lesson
    fault: str | None
    """Why the lesson no longer holds."""
    unaided: bool | None = None
    """For a question, whether the parser gets its answer without this and the other taught questions."""


class Teacher:
    """A lesson is checked before it is kept. It holds from the next question, in every process."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def word(self, word: str, means: str) -> Taught:
        """Teach a word or phrase.

        It `means` a class, a property, a name, other words, or FunQL: a constant, a set of things, or a
        definition in terms of `X`.
        """
        self._check_teachable("word")
        model, word, means = self.model, word.strip(), means.strip()
        parts = name_key(word).split()
        if not parts:
            raise DataError(f"{word!r} has no word to teach")
        if len(parts) > MAX_PHRASE_WORDS:
            raise LimitError(f"a taught phrase may have at most {MAX_PHRASE_WORDS} words")
        if FUNCTION_WORDS.issuperset(parts):
            raise DataError(f"{word!r} is part of too many questions to be given a meaning")
        meaning = read_meaning(means, model.kb, model.linker)
        lesson = Lesson("word", word, means)
        if isinstance(meaning, Wording) and not schema_entries(means, model.kb):
            said, means = means, self._described(means)
            lesson = lesson if means == said else _dated(replace(lesson, meaning=means), said)
        reading = means
        if isinstance(meaning, Name):
            reading = " or ".join(
                to_english(referent.form, model.kb.language) for referent in meaning.referents
            )
        elif is_funql(means) and PARAMETER not in subforms(parse(means)):
            reading = model.kb.translate(means, "english")
        return self._keep(lesson, reading)

    def form(self, question: str, funql: str) -> Taught:
        """Teach the form of a question. It also serves the same wording about other things or numbers."""
        self._check_teachable("question")
        kb = self.model.kb
        if not self.model.linker.link(question).words:
            raise DataError(f"{question!r} has no words")
        form = read_form(funql, kb)
        if not kb.language.type_of(form):
            raise DataError(f"the form is ill-typed: {for_ill_typed(form, kb.language)}")
        kb.query(form)
        lesson = _dated(Lesson("question", question.strip(), str(form)))
        return self._keep(lesson, to_english(form, kb.language))

    def readings(self, question: str) -> list[Alternative]:
        """What `ask` gives now: its reading, and then its alternatives. `form` teaches the one chosen."""
        answer = self.model.ask(question)
        if answer.funql is None or answer.reading is None:
            raise DataError(f"there is no reading to choose ({answer.message}): teach a word, or the form")
        return [Alternative(answer.funql, answer.reading, answer.confidence), *answer.alternatives]

    def fitting(self, question: str, answer: Sequence[Any]) -> list[Alternative]:
        """The readings of a question that give this answer, likeliest first.

        If the parser has none, they come from a search among all forms, and have no confidence.
        """
        return self._giving(answer, self._searched(question)) or self._giving(
            answer, self._found(question, answer)
        )

    def answer(self, question: str, answer: Sequence[Any] | str | float) -> Taught | list[Alternative]:
        """Teach the one reading that gives this answer, or else return those to choose from."""
        fitting = self.fitting(question, [answer] if isinstance(answer, str | int | float) else answer)
        if not fitting:
            raise DataError("no reading of the question gives that answer: teach a word, or the form")
        return self.form(question, fitting[0].funql) if is_certain(fitting) else fitting

    def lessons(self) -> list[Lesson]:
        return self.model.lessons.read()

    def forget(self, text: str) -> list[Lesson]:
        """Remove the lessons about a word or a question."""
        if not (forgotten := self.model.lessons.forget(text)):
            raise DataError(f"nothing was taught about {text!r}")
        return forgotten

    def check(self) -> list[Checked]:
        """Whether each lesson still fits the knowledge base, and which questions the parser has learned."""
        model, lessons = self.model, self.lessons()
        parser = model.taught_parser()
        faults = parser.faults if isinstance(parser, TaughtParser) else {}
        words = [lesson for lesson in lessons if lesson.kind == "word" and lesson not in faults]
        unaided = Model(TaughtParser(model.parser, model.kb, model.linker, words), model.kb)
        checks = []
        for lesson in lessons:
            check = Checked(lesson, faults.get(lesson) or self._lost_word(lesson))
            if lesson.kind == "question" and not check.fault:
                expected = model.kb.query(meaning_today(lesson)).ids
                with_lesson, without = (
                    answer.status in ("answered", "empty") and same_answer(answer.ids, expected)
                    for answer in (model.ask(lesson.text), unaided.ask(lesson.text))
                )
                check = Checked(lesson, None if with_lesson else "it now gets another answer", without)
            checks.append(check)
        return checks

    def _check_teachable(self, kind: str) -> None:
        """A lesson that the model would never use must not be accepted."""
        model = self.model
        if isinstance(model, StructureModel) and not (kind == "word" and isinstance(model, WordListModel)):
            raise DataError(
                f"a {model.parser.name} model cannot be taught a {kind}, since it has no use for lessons"
            )

    def _keep(self, lesson: Lesson, reading: str) -> Taught:
        file = self.model.lessons.add(lesson)
        return Taught(replace(lesson, origin=str(file)), reading, str(file))

    def _described(self, text: str) -> str:
        """If the words pick out some things, their form. Otherwise the parser must know each of them."""
        model, taught = self.model, self.model.taught_parser()
        utterance = model.linker.link(text)
        has_lesson = isinstance(taught, TaughtParser) and taught.concerns(utterance)
        if has_lesson or find_periods(text, date.today()) or any(word.referents for word in utterance.words):
            (found,) = model.candidates([text], 1)
            is_guess = found.corrected or any(word.guessed for word in found.utterance.words)
            for candidate in () if is_guess and self._unknown(text) else found.candidates:
                if model.kb.language.type_of(candidate.form).values & ENTITY:
                    return str(candidate.form)
        if unknown := self._unknown(text):
            raise DataError(f"{unknown!r} means nothing here: give a class, a property, a name or FunQL")
        return text

    def _lost_word(self, lesson: Lesson) -> str | None:
        """A name or a column that a word stood for may have left the knowledge base."""
        text = lesson.meaning
        if lesson.kind != "word" or is_funql(text) or schema_entries(text, self.model.kb):
            return None
        return (unknown := self._unknown(text)) and f"{unknown!r} no longer means anything here"

    def _unknown(self, text: str) -> str | None:
        words = self.model.linker.link(text).words
        plain = (word.text for word in words if not word.referents and word.text not in FUNCTION_WORDS)
        return next((word for word in plain if not self._means_something(word)), None)

    def _means_something(self, word: str) -> bool:
        parser = self.model.parser
        # The grammar parser claims to know every word, so that the linker leaves typos to it.
        known = parser.name != "grammar" and (parser.knows(word) or parser.knows(superlative(word)))
        if known or "grammar" not in parser.name:
            return known
        return not word.isascii() or not self._grammar.preprocessor.read(word).uncovered()

    @cached_property
    def _grammar(self) -> GrammarParser:
        from scanner.parsers.grammar.parser import GrammarParser

        return GrammarParser(self.model.kb, self.model.parser.files())

    def _giving(self, answer: Sequence[Any], forms: Iterable[tuple[Form, float]]) -> list[Alternative]:
        kb = self.model.kb
        found: dict[str | Form, Alternative] = {}
        for form, confidence in forms:
            try:
                if same_answer(kb.query(form).answer, answer):
                    reading = to_english(form, kb.language)
                    # The search among all forms puts the same class in every place where it may stand.
                    key = reading if confidence else _without(form, kb.schema.classes)
                    found.setdefault(key, Alternative(str(form), reading, confidence))
            except ScannerError:
                continue
        return sorted(found.values(), key=lambda other: -other.confidence)[:MAX_FITTING]

    def _found(self, question: str, answer: Sequence[Any]) -> list[tuple[Form, float]]:
        from scanner.config import TrainingConfig
        from scanner.training.answers.finding import Finder

        model = self.model
        finder = Finder(model.kb, model.linker, None, TrainingConfig())
        (likely,) = finder.likely_forms([(model.linker.link(question), answer)], [], False)
        return [(form, 0.0) for _, form in likely]

    def _searched(self, question: str) -> Iterator[tuple[Form, float]]:
        """The parser's readings; and for a word that it cannot place, those with each noun of the schema."""
        found = self.model.candidates([question], SEARCHED)
        if len(set(unplaced := found[0].unplaced)) == 1:
            schema = self.model.kb.schema
            entries = [*schema.properties.items(), *schema.classes.items()]
            nouns = islice(dict.fromkeys(entry.nouns(name)[0] for name, entry in entries), _MAX_GUESSES)
            pieces = re.split(rf"\b{re.escape(unplaced[0])}\b", question)
            found = self.model.candidates([noun.join(pieces) for noun in nouns], _PER_GUESS)
        return (reading for interpretation in found for reading in _with_namesakes(interpretation))


def _dated(lesson: Lesson, said: str = "") -> Lesson:
    today = date.today()
    return replace(lesson, on=today, said=said) if is_relative(said or lesson.text, today) else lesson


def is_certain(fitting: Sequence[Alternative]) -> bool:
    """Whether there is nothing to ask. A form that no parser proposed may give an answer by accident."""
    return len(fitting) == 1 and fitting[0].confidence > 0


def _without(form: Form, classes: Collection[str]) -> Form:
    if not isinstance(form, Call):
        return form
    arguments = tuple(_without(argument, classes) for argument in form.args)
    return arguments[0] if form.name in classes and len(arguments) == 1 else Call(form.name, arguments)


def _with_namesakes(interpretation: Interpretation) -> Iterator[tuple[Form, float]]:
    referents = [referent for word in interpretation.utterance.words for referent in word.referents]
    for candidate in interpretation.candidates:
        forms = [substitute(candidate.form, r.form, other) for r in referents for other in r.namesakes]
        yield from ((form, candidate.confidence) for form in dict.fromkeys([candidate.form, *forms]))
