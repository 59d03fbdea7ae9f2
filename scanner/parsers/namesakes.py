"""A name that several things share: which of them a form means, and the forms that have the others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanner.funql.tree import Form, subforms, substitute
from scanner.grounding.utterance import Word
from scanner.kb.denotation import QueryResult
from scanner.kb.knowledge_base import KnowledgeBase


class Settled(NamedTuple):
    form: Form
    result: QueryResult
    rivals: dict[Form, bool]
    """Each has another bearer of a name, and is marked true if that is of the same class."""
    renamed: dict[str, str]
    """The constant that was replaced, if any, and its replacement."""


def settle(form: Form, result: QueryResult, words: Sequence[Word], kb: KnowledgeBase) -> Settled:
    """A shared name means its most prominent bearer, unless only another one gives an answer."""
    rivals: dict[Form, bool] = {}
    for constant, namesakes, other_kinds in _shared_names(form, words):
        readings = [substitute(form, constant, namesake) for namesake in namesakes]
        if _is_vacuous(result) and kb.schema.namesakes == "prominent":
            for namesake, reading in zip(namesakes, readings, strict=True):
                if not _is_vacuous(better := kb.query(reading)):
                    rivals = {other: True for other in (form, *readings) if other is not reading}
                    return Settled(reading, better, rivals, {str(constant): str(namesake)})
        retyped = filter(kb.language.type_of, (substitute(form, constant, other) for other in other_kinds))
        rivals |= dict.fromkeys(retyped, False) | dict.fromkeys(readings, True)
    return Settled(form, result, rivals, {})


def _shared_names(form: Form, words: Sequence[Word]) -> Iterator[tuple[Form, Sequence[Form], list[Form]]]:
    """Each constant whose name is shared, with its namesakes of the same class and of other classes."""
    for word in words:
        if len(word.referents) > 1 or (word.referents and word.referents[0].namesakes):
            parts = set(subforms(form))
            for referent in word.referents:
                if referent.form in parts:
                    others = [other.form for other in word.referents if other is not referent]
                    yield referent.form, referent.namesakes, others


def _is_vacuous(result: QueryResult) -> bool:
    return result.answer in ([], [0])
