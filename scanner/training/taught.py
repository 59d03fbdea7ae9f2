"""Taught questions as training examples."""

from contextlib import suppress

from scanner.config import TrainingConfig
from scanner.data.examples import Example
from scanner.errors import DataError, ScannerError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.taught.lessons import Lessons
from scanner.parsers.taught.parser import read_form
from scanner.training.corpus import Corpus


def taught_examples(lessons: Lessons, kb: KnowledgeBase) -> list[Example]:
    """Those that the parser can learn. The others are no error: they go on holding as lessons."""
    examples, origins = [], {}
    for lesson in lessons.read():
        with suppress(ScannerError):  # The model warns of a stale lesson when it is asked.
            if lesson.kind == "question":
                examples.append(Example(lesson.text, read_form(lesson.meaning, kb)))
                origins[lesson.text] = lesson.origin
    try:
        learnable = Corpus(kb, [], examples, TrainingConfig(held_out=0), 0).synthetic if examples else []
    except DataError:
        return []
    return [Example(d.utterance.question, d.form, origin=origins[d.utterance.question]) for d in learnable]
