"""Example questions, made from a model's schema. Only those that the model answers rightly are offered."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from scanner.errors import ScannerError
from scanner.funql.tree import ALL, IT, Form, Literal, call
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Model
from scanner.parsers.word_lists import WordListModel
from scanner.server.limits import MAX_SHOWN_ROWS
from scanner.text.english import plural

_TRIES = 4
_MAX_CLASSES = 8

Examples = Iterator[tuple[str, Form]]


class _Subject:
    """A class, and the questions of each kind about it."""

    def __init__(self, kb: KnowledgeBase, name: str) -> None:
        self._kb, self._name, self._class = kb, name, kb.schema.classes[name]
        self._noun, self._all = self._class.nouns(name)[0], call(name, ALL)
        # An endpoint is not searched for a member, nor asked to list them.
        self._store = kb.backend.store if isinstance(kb.backend, LocalBackend) else None
        self.properties = {
            key: entry
            for key, entry in kb.schema.properties.items()
            if entry.role == "value" and any(subject == name for subject, _ in entry.links)
        }

    def member(self) -> list[str]:
        """A member's label, the largest if the class has a size."""
        if not self._store or self._class.nameless or not len(members := self._store.members[self._name]):
            return []
        if size := self._class.size:
            return self._kb.query(call("top", call(f"{size}_1", self._all), Literal(1))).answer[:1]
        return [self._store.entity(int(members[len(members) // 2])).label]

    def look_ups(self) -> Examples:
        for label in self.member():
            member = call(self._kb.schema.constructor(self._name), Literal(label))
            for key, noun in self._nouns("entity") + self._nouns("number", "date", "text"):
                yield f"What is the {noun} of {label}?", call(f"{key}_1", member)

    def counts(self) -> Examples:
        yield f"How many {plural(self._noun)} are there?", call("count", self._all)

    def extremes(self) -> Examples:
        for key, noun in self._nouns("number"):
            form = call("largest_one", call(f"{key}_1", self._all))
            yield f"Which {self._noun} has the highest {noun}?", form

    def averages(self) -> Examples:
        """By category, where there is one."""
        groups = [pair for pair in self._nouns("text") if self.properties[pair[0]].categorical]
        for key, noun in reversed(self._nouns("number")):
            for group, group_noun in groups[:1]:
                average = call("avg", call(f"{key}_1", call(self._name, call(f"{group}_2", IT))))
                form = call("columns", call(f"{group}_1", self._all), IT, average)
                yield f"What is the average {noun} by {group_noun}?", form
            yield (
                f"What is the average {noun} of {plural(self._noun)}?",
                call("avg", call(f"{key}_1", self._all)),
            )

    def tables(self) -> Examples:
        if (
            self._store
            and not self._class.nameless
            and len(self._store.members[self._name]) <= MAX_SHOWN_ROWS
        ):
            for key, noun in self._nouns("number"):
                form = call("columns", self._all, IT, call(f"{key}_1", IT))
                yield f"Show the name and {noun} of each {self._noun}", form
                yield f"List each {self._noun} and its {noun}", form

    def _nouns(self, *kinds: str) -> list[tuple[str, str]]:
        return [(key, entry.nouns(key)[0]) for key, entry in self.properties.items() if entry.kind in kinds]


_KINDS: list[Callable[[_Subject], Examples]] = [
    _Subject.look_ups,
    _Subject.counts,
    _Subject.extremes,
    _Subject.averages,
    _Subject.tables,
]


def suggest(model: Model) -> list[str]:
    """One question of each kind, about different classes and properties where there are enough."""
    classes = model.kb.schema.classes
    named = [name for name, entry in classes.items() if not (entry.mediator or entry.nameless)]
    subjects = [_Subject(model.kb, name) for name in named or classes]
    if isinstance(model, WordListModel):
        return [term for subject in subjects[:_MAX_CLASSES] for term in subject.member()]
    ranked = sorted(subjects, key=lambda subject: -len(subject.properties))[:_MAX_CLASSES]
    suggestions: list[str] = []
    for turn, kind in enumerate(_KINDS):
        order = ranked[turn % 2 :] + ranked[: turn % 2]
        examples = islice((example for subject in order for example in islice(kind(subject), 2)), _TRIES)
        suggestions += islice(
            (question for question, form in examples if _is_right(model, question, form)), 1
        )
    return suggestions


def _is_right(model: Model, question: str, form: Form) -> bool:
    """The answer may have more columns than were asked for."""
    answer = model.ask(question)
    if not answer.answer or answer.message:
        return False
    try:
        expected = model.kb.query(form).answer
    except ScannerError:
        return False
    return len(expected) == len(answer.answer) and _cells(expected) <= _cells(answer.answer)


def _cells(answer: list[Any]) -> set[object]:
    return {cell for row in answer for cell in (row if isinstance(row, list) else [row])}
