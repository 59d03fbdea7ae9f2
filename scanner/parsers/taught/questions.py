"""A taught question answers itself, and the same wording about other entities, values, numbers or dates."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import takewhile

from msgspec import Struct

from scanner.funql.language import Language
from scanner.funql.lowering import find_entities
from scanner.funql.tree import Call, Form, subforms
from scanner.grounding.utterance import DATE, NUMBER, TEXT, Referent, Utterance, Word
from scanner.parsers.taught.lessons import text_key
from scanner.parsers.taught.times import has_other_times, is_time, moved, replaced, sides
from scanner.text.dates import Period, find_periods
from scanner.text.english import root

_IDLE = frozenset(["the", "a", "an", "please"])
_REQUEST = frozenset(
    "can could would you tell show give list find me us i d want like need to know see".split()
)
_ALIKE = {"which": "what", "whats": "what", "s": "is"}
_DURING = frozenset(["in", "on", "for", "during"])
_OPEN_ENDED = frozenset("since before after from until till by to between and".split())

Changes = dict[Form, Form | None]
"""What constants become. None is for one that has no counterpart."""


class _Time(Struct, frozen=True):
    period: Period
    open_ended: bool
    """Whether one of its ends is enough, as in "since March"."""


class _Pattern(Struct, frozen=True):
    """A question's wording, which has a gap for each mention."""

    wording: tuple[str, ...]
    mentions: tuple[Word | _Time, ...]


class _Template(Struct, frozen=True):
    question: str
    form: Form
    mentions: tuple[Word | _Time, ...]
    sources: dict[Word | _Time, tuple[Referent, Form]]
    """The constant of the form that each name or number gave. One that gave none must be repeated as is."""


class TaughtQuestions:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._exact: dict[str, Form] = {}
        self._templates: dict[tuple[str, ...], list[_Template]] = defaultdict(list)
        self._words: set[str] = set()

    def add(self, utterance: Utterance, form: Form) -> None:
        self._exact[text_key(utterance.question)] = form
        pattern = _pattern(utterance)
        leaves = [node for node in nodes(form, self._language) if self._language.is_leaf(node)]
        names = (word for word in pattern.mentions if isinstance(word, Word))
        found = {word: source for word in names if (source := self._source(word, leaves))}
        constants = [constant for _, constant in found.values()]
        template = _Template(utterance.question, form, pattern.mentions, {})
        template.sources.update(pair for pair in found.items() if constants.count(pair[1][1]) == 1)
        self._templates[pattern.wording].append(template)
        self._words.update(pattern.wording)

    def knows(self, word: str) -> bool:
        return word in _REQUEST or _plain(word) in self._words

    def exact(self, question: str) -> Form | None:
        return self._exact.get(text_key(question)) if self._exact else None

    def alike(self, utterance: Utterance) -> tuple[Form, str] | None:
        """The form that follows from the latest lesson with this wording, and that lesson's question."""
        if not self._templates:
            return None
        pattern = _pattern(utterance)
        for template in reversed(self._templates.get(pattern.wording, ())):
            if form := _filled(template, pattern.mentions, self._language):
                return form, template.question
        return None

    def may_be_alike(self, utterance: Utterance) -> bool:
        """Whether it could be, if its words that no lesson has were names."""
        said = {"", *_pattern(utterance).wording} if self._templates else set()
        return any("" in wording and said.issuperset(wording) for wording in self._templates)

    def _source(self, word: Word, leaves: list[Form]) -> tuple[Referent, Form] | None:
        for referent in word.referents:
            found = [leaf for leaf in leaves if self._stands_for(leaf, referent)]
            # Of a number that the form has twice, one may be no part of the question.
            if len(found if referent.symbol == NUMBER else set(found)) == 1:
                return referent, found[0]
        return None

    def _stands_for(self, leaf: Form, referent: Referent) -> bool:
        """Users spell constants in their own way, and may choose a namesake."""
        if isinstance(leaf, Call) and leaf.name == referent.symbol:
            bearers = [form for form in (referent.form, *referent.namesakes) if isinstance(form, Call)]
            meant = set(find_entities(leaf, self._language))
            return any(meant.intersection(find_entities(form, self._language)) for form in bearers)
        return leaf == referent.form


def nodes(form: Form, language: Language) -> Iterator[Form]:
    """The nodes of a tree as `Link.node` counts them: parents first, and a constant as one."""
    yield form
    if isinstance(form, Call) and not language.is_leaf(form):
        for argument in form.args:
            yield from nodes(argument, language)


def _filled(template: _Template, mentions: Sequence[Word | _Time], language: Language) -> Form | None:
    changes: Changes = {}
    for old, new in zip(template.mentions, mentions, strict=True):
        if isinstance(old, Word) and isinstance(new, Word):
            if old.text == new.text and _values(old) == _values(new):
                continue
            source = template.sources.get(old)
            found = {source[1]: _filler(source[0], new)} if source else {}
        elif isinstance(old, _Time) and isinstance(new, _Time):
            if old.period.moments == new.period.moments:
                continue
            is_bounded = sides(template.form, old.period) >= 2 - old.open_ended
            found = moved(template.form, old.period, new.period) if is_bounded else {}
        else:
            return None
        if not found or None in found.values() or not changes.keys().isdisjoint(found):
            return None
        changes |= found
    times = [mention.period for mention in template.mentions if isinstance(mention, _Time)]
    said = [constant for _, constant in template.sources.values()]
    said += [end for period in times for end in moved(template.form, period, period)]
    if any(is_time(part) for old in changes for part in subforms(old)) and has_other_times(
        template.form, said
    ):
        return None
    return replaced(template.form, changes, language.constructors)


def _values(word: Word) -> list[Form]:
    """ "-$5" and "$5" are the same tokens."""
    return [referent.form for referent in word.referents if referent.symbol == NUMBER]


def _filler(wanted: Referent, word: Word) -> Form | None:
    """A thing of the same class, or a value of the same attribute."""
    fitting = (
        referent.form
        for referent in word.referents
        if referent.symbol == wanted.symbol
        and (wanted.symbol != TEXT or set(wanted.subjects) <= set(referent.subjects))
    )
    return next(fitting, None)


def _pattern(utterance: Utterance) -> _Pattern:
    names = [w for w in utterance.words if any(r.symbol not in (NUMBER, DATE) for r in w.referents)]
    periods = [
        period
        for period in find_periods(utterance.question, date.today())
        if not any(name.start < period.end and period.start < name.end for name in names)
    ]
    wording: list[str] = []
    mentions: list[Word | _Time] = []
    for word in _without_request(utterance.words):
        period = next((p for p in periods if p.start < word.end and word.start < p.end), None)
        if period is None and (word.referents or word.text not in _IDLE):
            wording.append("" if word.referents else _plain(word.text))
            mentions += [word] * bool(word.referents)
        elif period and not _ends_with(mentions, period):
            before = wording.pop() if wording and wording[-1] in _DURING else "".join(wording[-1:])
            mentions.append(_Time(period, before in map(root, _OPEN_ENDED) or period.first == date.min))
            wording.append("<before>" if period.first == date.min else "<period>")
    return _Pattern(tuple(wording), tuple(mentions))


def _without_request(words: Sequence[Word]) -> Sequence[Word]:
    """ "Can you tell me" and "list the" only ask. The "list" of "list price" says which price."""
    opening = [w.text for w in takewhile(lambda w: w.text in _REQUEST | _IDLE and not w.referents, words)]
    if opening and opening[-1] not in _IDLE | {"me", "us", "know", "see"}:
        opening.pop()
    return words[len(opening) :]


def _ends_with(mentions: Sequence[Word | _Time], period: Period) -> bool:
    return any(isinstance(mention, _Time) and mention.period == period for mention in mentions[-1:])


def _plain(word: str) -> str:
    word = "was" if word == "were" else word
    return word if word in _DURING or word in ("was", "had") else root(_ALIKE.get(word, word))
