"""Taught questions as training examples. One that cannot be learned is no error: it holds as a lesson."""

from collections.abc import Sequence
from contextlib import suppress

from scanner.config import TrainingConfig
from scanner.data.examples import Example
from scanner.errors import DataError, ScannerError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.taught.lessons import Lessons
from scanner.parsers.taught.parser import read_form


def taught_examples(lessons: Lessons, kb: KnowledgeBase) -> list[Example]:
    examples = []
    for lesson in lessons.read():
        with suppress(ScannerError):  # The model warns of a stale lesson when it is asked.
            if lesson.kind == "question":
                examples.append(Example(lesson.text, read_form(lesson.meaning, kb), origin=lesson.origin))
    return examples


def learnable(examples: Sequence[Example], kb: KnowledgeBase) -> list[Example]:
    """Those that the two-stage parser's transitions can derive."""
    from scanner.training.corpus import Corpus

    unreported = [Example(example.question, example.form) for example in examples]
    try:
        derived = Corpus(kb, [], unreported, TrainingConfig(held_out=0), 0).synthetic if examples else []
    except DataError:
        return []
    questions = {derivation.utterance.question for derivation in derived}
    return [example for example in examples if example.question in questions]
