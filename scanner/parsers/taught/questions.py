"""A taught question answers itself, and the same wording about other entities, values, numbers or dates."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from scanner.funql.language import Language
from scanner.funql.lowering import find_entities
from scanner.funql.tree import Call, Form, Literal
from scanner.grounding.utterance import NUMBER, TEXT, Referent, Utterance, Word
from scanner.text.english import stem
from scanner.text.tokens import name_key

_IDLE = frozenset(["the", "a", "an", "please"])
_ALIKE = {"which": "what", "whats": "what", "s": "is", "are": "is"}


class _Slot(Struct, frozen=True):
    """A mention, and the constant of the form that it gave. With no constant, it must be repeated as is."""

    text: str
    referent: Referent | None = None
    constant: Form | None = None


class _Template(Struct, frozen=True):
    question: str
    form: Form
    slots: tuple[_Slot, ...]


class TaughtQuestions:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._exact: dict[str, Form] = {}
        self._templates: dict[tuple[str, ...], list[_Template]] = defaultdict(list)

    def add(self, utterance: Utterance, form: Form) -> None:
        self._exact[name_key(utterance.question)] = form
        leaves = [node for node in nodes(form, self._language) if self._language.is_leaf(node)]
        slots = [self._slot(word, leaves) for word in utterance.words if word.referents]
        constants = [slot.constant for slot in slots]
        slots = [slot if constants.count(slot.constant) == 1 else _Slot(slot.text) for slot in slots]
        self._templates[_wording(utterance)].append(_Template(utterance.question, form, tuple(slots)))

    def exact(self, question: str) -> Form | None:
        return self._exact.get(name_key(question))

    def alike(self, utterance: Utterance) -> tuple[Form, str] | None:
        """The form that follows from the latest lesson with this wording, and that lesson's question."""
        mentions = [word for word in utterance.words if word.referents]
        for template in reversed(self._templates.get(_wording(utterance), ())):
            pairs = list(zip(template.slots, mentions, strict=True))
            fillers = {slot.constant: _filler(slot, word) for slot, word in pairs if slot.text != word.text}
            if None not in fillers.values():
                return self._filled(template.form, fillers), template.question
        return None

    def _slot(self, word: Word, leaves: list[Form]) -> _Slot:
        for referent in word.referents:
            found = [leaf for leaf in leaves if self._stands_for(leaf, referent)]
            # Of a number that the form has twice, one may be no part of the question.
            if len(found if referent.symbol == NUMBER else set(found)) == 1:
                return _Slot(word.text, referent, found[0])
        return _Slot(word.text)

    def _stands_for(self, leaf: Form, referent: Referent) -> bool:
        """Users spell constants in their own way, and may choose a namesake."""
        if isinstance(leaf, Call) and leaf.name == referent.symbol:
            bearers = [form for form in (referent.form, *referent.namesakes) if isinstance(form, Call)]
            meant = set(find_entities(leaf, self._language))
            return any(meant.intersection(find_entities(form, self._language)) for form in bearers)
        return leaf == referent.form

    def _filled(self, form: Form, fillers: dict[Form | None, Form | None]) -> Form:
        if isinstance(form, Literal) or self._language.is_leaf(form):
            return fillers.get(form) or form
        return Call(form.name, tuple(self._filled(argument, fillers) for argument in form.args))


def nodes(form: Form, language: Language) -> Iterator[Form]:
    """The nodes of a tree as `Link.node` counts them: parents first, and a constant as one."""
    yield form
    if isinstance(form, Call) and not language.is_leaf(form):
        for argument in form.args:
            yield from nodes(argument, language)


def _filler(slot: _Slot, word: Word) -> Form | None:
    """A thing of the same class, or a value of the same attribute."""
    if slot.referent is None:
        return None
    wanted = slot.referent
    fitting = (
        referent.form
        for referent in word.referents
        if referent.symbol == wanted.symbol
        and (wanted.symbol != TEXT or set(wanted.subjects) <= set(referent.subjects))
    )
    return next(fitting, None)


def _wording(utterance: Utterance) -> tuple[str, ...]:
    words = (word for word in utterance.words if word.referents or word.text not in _IDLE)
    return tuple("" if word.referents else _ALIKE.get(word.text) or stem(word.text) for word in words)
