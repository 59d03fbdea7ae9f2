"""What a phrase does in its question: whether it is asked for, groups, orders, or only names something."""

from __future__ import annotations

from collections.abc import Iterator

from scanner.parsers.grammar.phrases import QUESTION_WORDS, Category, Phrase, Sense
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features

_JOINERS = frozenset(["and", "comma", "stop"])
_BRANCHING = frozenset(["not", "nor", "or"])
_NEXT_KEY = frozenset(["and", "comma", "by", "the", "ascending", "descending", "sorted", "in"])
"""What stands between the keys of "sorted by town and age"."""


def roles(state: State, cues: frozenset[str], phrase: Phrase, sense: Sense) -> Iterator[tuple[str, Features]]:
    """Each role with its cost. A condition, or a noun that only names something, has the empty role."""
    can_name = not sense.aggregates and phrase.operator not in QUESTION_WORDS
    idle = ("idle_label",) * (phrase.operator == "label" and "verb" in cues)
    is_whole = sense.aggregates in ((), ("amount",))
    if "vector_far" in sense.features:
        yield from [("", ())] * (sense.rank is None and (bool(sense.tests) or not sense.aggregates))
    elif phrase.operator == "margin":
        yield from [("ask", ())] * ("difference" in cues)
    elif phrase.operator == "grouping":
        yield from [("each", ())] * _BRANCHING.isdisjoint(cues)
    elif phrase.category is not Category.NOUN:
        yield from _of_condition(state, cues, phrase, sense)
    elif cues & _BRANCHING or (state.yes_no and "by" not in cues):
        yield from [("", idle)] * can_name
    elif _is_key(state, cues, sense):
        yield "order", ()
    elif "each" in cues and not phrase.is_possessed and is_whole:
        yield "each", ()
    else:
        if cues == {"and"} and state.marks[-1:] and state.marks[-1].role == "each" and not sense.aggregates:
            yield from [("each", ("second_group",))] * _has_asked(state)
        if "by" in cues and is_whole and (grouping := _grouping(state, sense)):
            yield (
                "each",
                grouping + ("asked_maybe",) * bool(phrase.plural or phrase.modifiers or "the" in cues),
            )
        if "by" in cues and (sense.step or sense.aggregates):
            yield "order", ("order_by",)
        asked, unasked = _asking(state, cues, phrase, sense)
        if asked is not None:
            yield "ask", asked + ("pronoun",) * ("hinted" in sense.features or "inflected" in sense.features)
        if can_name:
            is_column = "and" in cues and sense.kind != "entity" and _has_asked(state)
            yield "", unasked + idle + ("unasked_maybe",) * is_column


def _has_asked(state: State) -> bool:
    return any(mark.role == "ask" for mark in state.marks)


def _is_due(state: State, cues: frozenset[str], phrase: Phrase) -> bool:
    """Whether a phrase stands where what is asked for does."""
    is_pronoun = phrase.operator in QUESTION_WORDS or (phrase.operator == "person" and not state.nodes)
    return is_pronoun or is_requested(state, cues) or (state.role == "ask" and not _JOINERS.isdisjoint(cues))


def _of_condition(
    state: State, cues: frozenset[str], phrase: Phrase, sense: Sense
) -> Iterator[tuple[str, Features]]:
    """ "The highest price" and "the prices over 10" may ask for the attribute that they are about."""
    is_first = not state.nodes and (phrase.operator == "superlative" or cues == {"wh"})
    is_stated = phrase.operator == "stated"
    if is_stated and not state.nodes and sense.kind == "date" and not phrase.plural:
        is_stated = "the" in cues  # "What closes in March" asks for no date.
    has_noun = is_stated or (sense.rank is not None and not phrase.operator)
    is_listed = has_noun and "have" not in cues and _is_due(state, cues, phrase)
    yield "order" * (phrase.operator == "order"), ("condition_first",) * is_first + ("unasked",) * is_listed
    if is_listed and (sense.step or sense.aggregates) and not phrase.modifiers:
        yield "ask", ("asked_rank",)


def _is_key(state: State, cues: frozenset[str], sense: Sense) -> bool:
    """Whether the cues lead to the key of a sort."""
    if state.marks and state.marks[-1].role == "order" and cues & _JOINERS and cues <= _NEXT_KEY:
        return True
    return (
        "order" in cues
        or ("by" in cues and not state.cues.isdisjoint(("top", "bottom", "top by", "bottom by", "sorted")))
        or ("in" in cues and sense.is_measure and not state.cues.isdisjoint(("top", "bottom")))
        or ("sorted" in cues and not cues.isdisjoint(("of", "in")))
    )


def _asking(
    state: State, cues: frozenset[str], phrase: Phrase, sense: Sense
) -> tuple[Features | None, Features]:
    """What it costs that a noun is asked for, if it can be, and that it is not."""
    has_asked, is_attribute, is_due = _has_asked(state), sense.kind != "entity", _is_due(state, cues, phrase)
    is_subject = not state.nodes and {"wh", "do"} <= cues <= {"wh", "do", "the", "a"}  # "What do owls eat".
    is_had = not has_asked and "have" in cues and not is_due
    if ("who" in cues and sense.is_measure) or (is_had if is_attribute else is_subject):
        return ("asked_oddly",), ()
    is_figure = not cues and phrase.plural and sense.aggregates == ("amount",)  # "Client totals".
    if is_due or (is_figure and state.role == "ask"):
        return (), ("unasked",)
    if not has_asked:
        is_late = bool(state.nodes) and "request" not in state.cues
        is_fronted = is_late or not cues.isdisjoint(("in", "of", "have", "that"))
        return (("asked_maybe",), ()) if is_fronted and not sense.aggregates else ((), ("unasked_maybe",))
    if not ("their" in cues if "have" in cues else cues & _JOINERS):
        return ("asked_oddly",) if is_attribute or sense.aggregates else None, ()
    is_column = cues <= {"the", *_JOINERS} and "the" in cues and (is_attribute or phrase.operator == "label")
    if "their" in cues or sense.aggregates or is_column:
        return (), ("unasked_maybe",)
    return ("asked_maybe",), ("unasked_maybe",) * (
        is_attribute or cues.isdisjoint(("have", "verb", "in", "be"))
    )


def _grouping(state: State, sense: Sense) -> Features:
    """Whether "by" may start a grouping: "total by town", "sales by town", or just "members by town"."""
    asked = [mark for mark in state.marks if mark.role == "ask"]
    if any(mark.aggregate for mark in asked):
        return ("group_by",)
    step = sense.step
    if not asked or (sense.is_measure and not (step and step.operands)):
        return ()
    attributes = [state.nodes[mark.node].attribute for mark in asked]
    if all(own and own.kind == "number" and own.entry.role == "value" for own in attributes):
        return ("group_by",)
    is_terse = attributes == [None] and "request" not in state.cues
    return ("group_by", "per") * (is_terse and (step is None or step.entry.role != "label"))


def is_requested(state: State, cues: frozenset[str]) -> bool:
    """Whether the cues open a request. After its noun, "which" is a relative pronoun instead."""
    if not state.nodes and "ask" not in cues and not cues.isdisjoint(("have", "verb", "begin", "do")):
        return False
    opens = not state.nodes or not _JOINERS.isdisjoint(cues)
    if "wh" in cues and not opens:
        return all(mark.role != "ask" for mark in state.marks) and "request" not in state.cues
    return "measure" in cues or (opens and not cues.isdisjoint(("ask", "wh", "who", "amount", "everything")))
