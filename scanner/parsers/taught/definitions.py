"""Puts taught definitions into the form that a parser gave for their stand-ins.

Where it is not clear which node a definition belongs to, the reading is given up: the alternative
would be an answer with a condition in the wrong place.
"""

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from scanner.funql.language import Language
from scanner.funql.lowering import find_entities
from scanner.funql.tree import ALL, IT, PARAMETER, Call, Form, Literal, call, subforms, substitute
from scanner.funql.types import SCALAR, Type
from scanner.grounding.utterance import Utterance
from scanner.parsers.parser import Candidate
from scanner.parsers.taught.meanings import Measure, Name, Restriction
from scanner.parsers.taught.phrases import Use
from scanner.parsers.taught.questions import nodes
from scanner.parsers.taught.words import Edit, TaughtWords

_LOOPS = ("per", "columns")
_ANY_ITEM: dict[Form, Type] = {IT: Type(SCALAR)}


def defined(
    candidate: Candidate, utterance: Utterance, edits: Sequence[Edit], words: TaughtWords, language: Language
) -> Candidate | None:
    tree = list(nodes(candidate.form, language))
    changes: dict[int, list[Edit]] = {}
    for edit in edits:
        if edit.condition:
            if edit.condition not in subforms(candidate.form):
                return None
            continue
        if isinstance(edit.member, Call):
            sites = _bearers(tree, find_entities(edit.member, language), language)
            sites += [place for place, node in enumerate(tree) if node == Literal(edit.text)]
        elif isinstance(edit.use.meaning, Restriction):
            sites = _restricted(candidate, tree, utterance, edit, words, language)
        elif isinstance(edit.use.meaning, Measure):
            sites = _measured(candidate, tree, edit)
        else:
            continue
        if not sites:
            return None
        for site in sites:
            changes.setdefault(site, []).append(edit)
    if not changes:
        return candidate
    for keep_keys in (False, True):
        rebuilt: dict[int, Form] = {}
        form = _rebuilt(candidate.form, changes, keep_keys, count(), rebuilt, language)
        if language.type_of(form):
            places = {id(node): place for place, node in enumerate(nodes(form, language))}
            links = tuple(
                replace(link, node=places[id(rebuilt[link.node])])
                for link in candidate.links
                if id(rebuilt.get(link.node)) in places
            )
            return Candidate(form, candidate.confidence, None, links)
    return None


def pinned(candidate: Candidate, edits: Sequence[Edit], language: Language) -> Candidate | None:
    """A parser that reads text was shown a taught entity's label, which others may share."""
    form = candidate.form
    for name in (edit.use.meaning for edit in edits if isinstance(edit.use.meaning, Name)):
        meant = name.referents[0].form if len(name.referents) == 1 else None
        if isinstance(meant, Call) and meant.name in language.constructors and meant not in subforms(form):
            bearers = language.find(language.constructors[meant.name], name.text, None)
            tree = list(nodes(form, language))
            if found := _bearers(tree, bearers, language):
                form = substitute(form, tree[found[0]], meant)
            elif len(bearers) > 1 or Literal(name.text) not in tree:
                return None
    return replace(candidate, form=form)


def _bearers(tree: list[Form], identifiers: Sequence[str], language: Language) -> list[int]:
    """The constants that stand for one of these entities."""
    return [
        place
        for place, node in enumerate(tree)
        if isinstance(node, Call)
        and node.name in language.constructors
        and not set(identifiers).isdisjoint(find_entities(node, language))
    ]


def membership(utterance: Utterance, uses: Sequence[Use], language: Language) -> Candidate | None:
    """The reading of "Is Delhi a megacity?", in which the parser would have nothing left to read."""
    meaning = uses[-1].meaning if uses else None
    if not isinstance(meaning, Restriction) or utterance.words[-1].start < uses[-1].start:
        return None
    words = [w for w in utterance.words if w.start < uses[-1].start and w.text not in ("a", "an", "the")]
    if len(words) != 2 or words[0].text not in ("is", "are", "does", "do") or uses[-1].denied:
        return None
    for referent in words[1].referents:
        chosen = substitute(meaning.body, PARAMETER, referent.form)
        if language.type_of(form := call("answer", call("exists", chosen))):
            return Candidate(form, 1.0)
    return None


def _restricted(
    candidate: Candidate,
    tree: list[Form],
    utterance: Utterance,
    edit: Edit,
    words: TaughtWords,
    language: Language,
) -> list[int]:
    """The node for the things that a restriction's head word stands for."""
    assert isinstance(edit.use.meaning, Restriction) and edit.head is not None
    classes, head = edit.use.meaning.classes, edit.head
    sorts = language.sorts_of(classes)
    fitting = [
        place
        for place, node in enumerate(tree)
        if place and not language.is_leaf(node) and language.type_of(node, _ANY_ITEM).values & sorts
    ]
    # In "the client with the most orders", the orders that are counted may have no node of their own.
    per_item = [
        place for place in fitting if IT in subforms(tree[place]) and _name(tree[place]) not in _LOOPS
    ]
    looped = [node.args[0] for node in tree if isinstance(node, Call) and node.name in _LOOPS]
    if per_item and not any(language.type_of(node, _ANY_ITEM).values & sorts for node in looped):
        fitting = per_item
    if head.referents:
        constants = {referent.form for referent in head.referents}
        return [place for place in fitting if constants.intersection(subforms(tree[place]))][-1:]
    named = [place for place in fitting if _name(tree[place]) in language.sorts]
    nouns = [word for word in utterance.words if words.is_noun_of(word, classes)]
    if len(named) == 1 == len(nouns):
        return named
    linked = [
        link.node for link in candidate.links if link.span and link.span[0] <= head.start < link.span[1]
    ]
    if found := [place for place in named if place in linked] or [
        place for place in fitting if place in linked
    ]:
        return found[-1:] if len({_name(tree[place]) for place in found}) == len(found) else []
    return fitting[-1:] if len(nouns) == 1 and not named and _is_chain(tree, fitting) else []


def _measured(candidate: Candidate, tree: list[Form], edit: Edit) -> list[int]:
    """The nodes that have the stand-in, unless some other word of the question may have asked for it."""
    sites = [
        place
        for place, node in enumerate(tree)
        if _name(node) in (f"{edit.stand_in}_1", f"{edit.stand_in}_2")
    ]
    elsewhere = [link.node for link in candidate.links if link.span and link.span[0] != edit.use.start]
    return sites if len(sites) == 1 or (candidate.links and set(elsewhere).isdisjoint(sites)) else []


def _rebuilt(
    form: Form,
    changes: dict[int, list[Edit]],
    keep_keys: bool,
    places: "count[int]",
    rebuilt: dict[int, Form],
    language: Language,
) -> Form:
    place = next(places)
    if isinstance(form, Call) and not language.is_leaf(form):
        form = Call(
            form.name, tuple(_rebuilt(a, changes, keep_keys, places, rebuilt, language) for a in form.args)
        )
    rebuilt[place] = form
    for edit in changes.get(place, ()):
        meaning = edit.use.meaning
        if isinstance(meaning, Restriction) and edit.member and meaning.whole:
            form = call("label", meaning.whole) if isinstance(form, Literal) else meaning.whole
        elif isinstance(meaning, Restriction):
            chosen = substitute(meaning.body, PARAMETER, form)
            joined = "exclude" if edit.negated else "intersection" if keep_keys else None
            form = call(joined, form, chosen) if joined else chosen
        elif isinstance(meaning, Measure) and isinstance(form, Call):
            form = _computed(form, meaning.body)
    return form


def _computed(step: Call, body: Form) -> Form:
    if step.name.endswith("_2"):
        return call("equal", call("per", ALL, body), *step.args)
    return body if step.args == (IT,) else call("per", *step.args, body)


def _is_chain(tree: list[Form], places: list[int]) -> bool:
    """Whether each of these nodes holds the last."""
    return all(tree[places[-1]] in subforms(tree[place]) for place in places)


def _name(form: Form) -> str:
    return form.name if isinstance(form, Call) else ""
