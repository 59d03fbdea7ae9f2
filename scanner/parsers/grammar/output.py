"""The forms that a whole reading may stand for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from scanner.funql.tree import Form, Literal, call
from scanner.parsers.grammar.asking import focused, is_quantity
from scanner.parsers.grammar.contrasts import exclusive, side_by_side, sides
from scanner.parsers.grammar.forms import Unwritable
from scanner.parsers.grammar.idle import idle, unexplained, unfounded
from scanner.parsers.grammar.layout import Layout
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import CONTRASTS, Test
from scanner.parsers.grammar.query import Mark
from scanner.parsers.grammar.ranking import pooled, with_ranking
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features


def completions(lexicon: Lexicon, state: State) -> Iterator[tuple[list[Mark], Features]]:
    """The marks, with those that no one phrase made: what is asked for, and how it is ranked."""
    doubts = (*unexplained(lexicon.graph, state), *unfounded(lexicon, state))
    with suppress(Unwritable):
        marks = with_ranking(state)
        marks += _nonzero(lexicon, state, marks)
        is_asked = state.yes_no or any(mark.role == "ask" for mark in marks)
        for asking, features in [(marks, ())] if is_asked else focused(lexicon, state, marks):
            for made, more in pooled(lexicon, state, asking):
                yield made, (*features, *more, *doubts, *idle(lexicon.graph, state.nodes, made))


def outputs(lexicon: Lexicon, state: State, marks: list[Mark]) -> Iterator[tuple[Form, Features]]:
    """The forms for one completion, each with its own global features."""
    with suppress(Unwritable):
        if "only" in state.cues:
            marks = exclusive(lexicon.graph, state, marks)
        if operator := next((CONTRASTS[cue] for cue in CONTRASTS if cue in state.cues), None):
            (first, features), (second, _) = (_figure(lexicon, state, half) for half in sides(state, marks))
            yield call(operator, first, second), features
        elif "versus" in (*state.cues, *state.features):
            yield from Layout(lexicon, state, side_by_side(state, marks)).forms()
        else:
            yield from Layout(lexicon, state, marks).forms()


def _nonzero(lexicon: Lexicon, state: State, marks: list[Mark]) -> list[Mark]:
    """To have "a balance" or "absences" is to have more than none, where none is stored as 0."""
    used = {mark.node for mark in marks}
    verbs = {s.step for _, s in state.used if s and "hinted" in s.features}
    return [
        Mark("test", at, tests=(Test("greater", (Literal(0.0),)),))
        for at, node in enumerate(state.nodes)
        if at not in used and node.attribute and is_quantity(node)
        if (node.said == "having" or node.attribute in verbs) and lexicon.graph.span(node.attribute)[0] == 0
    ]


def _figure(lexicon: Lexicon, state: State, marks: list[Mark]) -> tuple[Form, Features]:
    layout = Layout(lexicon, state, marks)
    if not layout.groups and layout.is_one_number(*layout.asked):
        for found in layout.forms():
            return found
    raise Unwritable
