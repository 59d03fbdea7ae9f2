"""A model that gives a text's structure, such as its slots or its graph, and needs no knowledge base."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scanner.grounding.utterance import Utterance
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.answer import Answer, Parse
from scanner.parsers.model import Model, several
from scanner.parsers.parser import Interpretation


class NoForms:
    """A parser's name and files, where it gives no FunQL."""

    def __init__(self, name: str, files: Mapping[str, bytes]) -> None:
        self.name, self._files = name, files

    def knows(self, word: str) -> bool:
        """No word is taken for a misspelled name."""
        return True

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        return [Interpretation(utterance) for utterance in utterances]

    def files(self) -> Mapping[str, bytes]:
        return self._files


class StructureModel(Model):
    """A subclass gives `parse_many`, and `ask_many` if it can answer. Without a KB, its own is empty."""

    def __init__(
        self,
        name: str,
        kb: KnowledgeBase | None,
        files: Mapping[str, bytes],
        training: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(NoForms(name, files), kb or _empty_kb(), training)

    @property
    def has_facts(self) -> bool:
        return bool(self.kb.schema.classes)

    def ask_many(self, questions: Iterable[str]) -> list[Answer]:
        message = f"this {self.parser.name} model has no facts to answer from: use `parse`"
        return [Answer(question=question, status="error", message=message) for question in several(questions)]

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        raise NotImplementedError


def _empty_kb() -> KnowledgeBase:
    from scanner.kb.builder import Builder

    builder = Builder()
    schema, store = builder.build(builder.schema())
    return KnowledgeBase(schema, LocalBackend(schema, store))
