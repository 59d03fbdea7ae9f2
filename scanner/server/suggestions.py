"""Example questions, made from a model's schema. Only those that the model answers are offered."""

from collections.abc import Callable, Iterator
from itertools import islice

from scanner.funql.tree import ALL, Literal, call
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Model
from scanner.parsers.word_lists import WordListModel
from scanner.schema.schema import Property
from scanner.text.english import plural

_TRIES = 4
_MAX_CLASSES = 8


def suggest(model: Model) -> list[str]:
    """One question of each kind, about different classes and properties where there are enough."""
    kb = model.kb
    if isinstance(model, WordListModel):
        return [term for name in islice(kb.schema.classes, _MAX_CLASSES) for term in _member(kb, name)]
    schema = kb.schema
    named = [name for name, entry in schema.classes.items() if not (entry.mediator or entry.nameless)]
    ranked = sorted(named or schema.classes, key=lambda name: -len(_properties(kb, name)))[:_MAX_CLASSES]
    suggestions = []
    for turn, kind in enumerate(_KINDS):
        start = turn % min(len(ranked), 2) if ranked else 0
        questions = (q for name in ranked[start:] + ranked[:start] for q in islice(kind(kb, name), 2))
        for question in islice(questions, _TRIES):
            answer = model.ask(question)
            if answer.answer and not answer.message and bool(answer.columns) == (kind is _table):
                suggestions.append(question)
                break
    return suggestions


def _properties(kb: KnowledgeBase, name: str, *kinds: str) -> dict[str, Property]:
    return {
        key: entry
        for key, entry in kb.schema.properties.items()
        if entry.role == "value"
        and (not kinds or entry.kind in kinds)
        and any(subject == name for subject, _ in entry.links)
    }


def _nouns(kb: KnowledgeBase, name: str, *kinds: str) -> list[str]:
    return [entry.nouns(key)[0] for key, entry in _properties(kb, name, *kinds).items()]


def _noun(kb: KnowledgeBase, name: str) -> str:
    return kb.schema.classes[name].nouns(name)[0]


def _member(kb: KnowledgeBase, name: str) -> list[str]:
    """A member's label, the largest if the class has a size. An endpoint is not searched for one."""
    if not isinstance(kb.backend, LocalBackend) or not len(members := kb.backend.store.members[name]):
        return []
    if size := kb.schema.classes[name].size:
        return kb.query(call("top", call(f"{size}_1", call(name, ALL)), Literal(1))).answer[:1]
    return [kb.backend.store.entity(int(members[len(members) // 2])).label]


def _look_up(kb: KnowledgeBase, name: str) -> Iterator[str]:
    for label in _member(kb, name):
        nouns = _nouns(kb, name, "entity") + _nouns(kb, name, "number", "date", "text")
        yield from (f"What is the {noun} of {label}?" for noun in nouns)


def _count(kb: KnowledgeBase, name: str) -> Iterator[str]:
    yield f"How many {plural(_noun(kb, name))} are there?"


def _extreme(kb: KnowledgeBase, name: str) -> Iterator[str]:
    return (f"Which {_noun(kb, name)} has the highest {noun}?" for noun in _nouns(kb, name, "number"))


def _average(kb: KnowledgeBase, name: str) -> Iterator[str]:
    things = plural(_noun(kb, name))
    return (f"What is the average {noun} of {things}?" for noun in reversed(_nouns(kb, name, "number")))


def _table(kb: KnowledgeBase, name: str) -> Iterator[str]:
    for noun in _nouns(kb, name, "number"):
        yield f"Show the name and {noun} of each {_noun(kb, name)}"
        yield f"List each {_noun(kb, name)} and its {noun}"


_KINDS: list[Callable[[KnowledgeBase, str], Iterator[str]]] = [_look_up, _count, _extreme, _average, _table]
