"""New examples from old: a fragment of one takes the place of a fragment of another, to any depth.

"How many [rivers in Ohio]" and "the area of the [states that border Utah]" give "How many states that border
Utah". A wording counts once however often it was met, and one that has a rare symbol is drawn more often.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form, subforms
from scanner.funql.types import ENTITY
from scanner.grounding.utterance import Utterance, Word
from scanner.training.fragments import Fragment, Path, fragments

_DEEPER = 0.4
"""The chance that a fragment gets a graft of its own before it is used."""
_MAX_DEPTH = 3
_MAX_WORDS = 26
_SHORT = 3
_PATIENCE = 1_000
"""After this many failures in a row, the examples are taken to have nothing that fits together."""

Place = tuple[str, bool]
"""What a fragment is the argument of, and whether it follows a property or names things."""


class _Piece(NamedTuple):
    """A question or a fragment, with the fragments inside it."""

    words: tuple[Word, ...]
    texts: tuple[str, ...]
    form: Form
    holes: tuple[Fragment, ...]


def grafted(
    examples: Sequence[tuple[Utterance, Form]], language: Language, rng: random.Random
) -> Iterator[tuple[str, Form]]:
    """Questions and forms without end; none if the examples cannot be combined."""
    if not examples:
        return
    stock = _Stock(examples, language, rng)
    failures = 0
    while stock.hosts.wordings and failures < _PATIENCE:
        texts, form = stock.graft(stock.hosts.draw(rng), _MAX_DEPTH)
        constants = [part for part in subforms(form) if _is_constant(part, language)]
        if 0 < len(texts) <= _MAX_WORDS and len(set(constants)) == len(constants) and language.type_of(form):
            failures = 0
            yield " ".join(texts), form
        else:
            failures += 1


class _Urn:
    def __init__(self, wordings: Iterable[list[_Piece]], uses: Mapping[str, int]) -> None:
        """Each of the `wordings` lists the pieces that differ only in their names."""
        self.wordings = list(wordings)
        rarest = (min(uses[symbol] for symbol in _symbols(alike[0].form)) for alike in self.wordings)
        self._totals = list(accumulate(count**-0.5 for count in rarest))

    def draw(self, rng: random.Random) -> _Piece:
        return rng.choice(rng.choices(self.wordings, cum_weights=self._totals)[0])


class _Stock:
    def __init__(
        self, examples: Sequence[tuple[Utterance, Form]], language: Language, rng: random.Random
    ) -> None:
        self.language, self.random = language, rng
        hosts: dict[object, list[_Piece]] = defaultdict(list)
        by_root: dict[str, dict[object, list[_Piece]]] = defaultdict(lambda: defaultdict(list))
        roots: dict[Place, dict[str, None]] = defaultdict(dict)
        for (utterance, form), found in zip(examples, fragments(examples, language), strict=True):
            # The outermost fragment is a clause, which fits nowhere else: `nesting` makes a phrase of it.
            things = [f for f in found if len(f.path) > 1 and language.type_of(f.form).values & ENTITY]
            whole = _Piece(utterance.words, tuple(map(utterance.typed, utterance.words)), form, tuple(things))
            if things:
                hosts[_wording(whole)].append(whole)
            for fragment in things:
                piece, root = _part(whole, fragment), _root(fragment.form)
                by_root[root][_wording(piece)].append(piece)
                roots[self._place(fragment)][root] = None
        uses = Counter(symbol for _, form in examples for symbol in _symbols(form))
        self.hosts = _Urn(hosts.values(), uses)
        self._fillers = {
            place: _Urn((alike for root in names for alike in by_root[root].values()), uses)
            for place, names in roots.items()
        }

    def graft(self, host: _Piece, depth: int) -> tuple[tuple[str, ...], Form]:
        """The host with one of its fragments replaced; no words if the one drawn does not fit."""
        hole = self.random.choice(host.holes)
        filler = self._fillers[self._place(hole)].draw(self.random)
        # What follows a long phrase would be read as part of it, unless a name closes it.
        if not (hole.last or filler.words[-1].referents or len(filler.words) <= _SHORT):
            return (), host.form
        texts, form = filler.texts, filler.form
        if hole.last and filler.holes and depth > 1 and self.random.random() < _DEEPER:
            texts, form = self.graft(filler, depth - 1)
        before, after = host.texts[: hole.start], host.texts[hole.end :]
        if before[-1:] == texts[:1]:
            before = before[:-1]
        return texts and before + texts + after, _replaced(host.form, hole.path, form)

    def _place(self, fragment: Fragment) -> Place:
        """Whatever can follow one property can follow another, if the types agree."""
        parent = "" if self._is_property(fragment.parent) else fragment.parent
        return parent, not self.language.is_leaf(fragment.form) and self._is_property(_root(fragment.form))

    def _is_property(self, name: str) -> bool:
        schema = self.language.schema
        return name not in schema.classes and self.language.operator(name).subject in schema.properties


def _part(whole: _Piece, part: Fragment) -> _Piece:
    depth, span = len(part.path), slice(part.start, part.end)
    holes = tuple(
        hole._replace(start=hole.start - part.start, end=hole.end - part.start, path=hole.path[depth:])
        for hole in whole.holes
        if len(hole.path) > depth and hole.path[:depth] == part.path
    )
    return _Piece(whole.words[span], whole.texts[span], part.form, holes)


def _wording(piece: _Piece) -> tuple[str, ...]:
    return tuple(word.referents[0].symbol if word.referents else word.text for word in piece.words)


def _symbols(form: Form) -> set[str]:
    return set(map(_root, subforms(form)))


def _root(form: Form) -> str:
    return form.name if isinstance(form, Call) else ""


def _is_constant(form: Form, language: Language) -> bool:
    return isinstance(form, Call) and bool(form.args) and language.is_leaf(form)


def _replaced(form: Form, path: Path, new: Form) -> Form:
    if not path:
        return new
    assert isinstance(form, Call)
    at = path[0]
    return Call(form.name, (*form.args[:at], _replaced(form.args[at], path[1:], new), *form.args[at + 1 :]))
