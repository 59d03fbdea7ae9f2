"""Taught questions as training examples."""

from scanner.data.examples import Example
from scanner.errors import ScannerError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.taught.lessons import Lessons
from scanner.parsers.taught.parser import read_form
from scanner.training.train import Corpus


def taught_examples(lessons: Lessons, kb: KnowledgeBase) -> list[Example]:
    """Those that the parser can learn. The others are no error: they go on holding as lessons."""
    examples = []
    for lesson in lessons.read():
        try:
            if lesson.kind == "question":
                examples.append(Example(lesson.text, read_form(lesson.meaning, kb), origin=lesson.origin))
        except ScannerError:
            continue  # The model warns of it when it is asked.
    corpus = Corpus(kb, examples) if examples else None
    return [example for example in examples if corpus and corpus.derivations([example])]
