"""What a phrase does in its question: whether it is asked for, groups, orders, or only names something."""

from __future__ import annotations

from collections.abc import Iterator

from scanner.parsers.grammar.phrases import QUESTION_WORDS, Category, Phrase, Sense
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features

_JOINERS = frozenset(["and", "comma", "stop"])
_NEXT_KEY = frozenset(["and", "comma", "by", "the", "ascending", "descending", "sorted", "in"])
"""What stands between the keys of "sorted by town and age"."""


def roles(state: State, cues: frozenset[str], phrase: Phrase, sense: Sense) -> Iterator[tuple[str, Features]]:
    """Each role with its cost. A condition, or a noun that only names something, has the empty role."""
    if "vector_far" in sense.features:
        yield from [("", ())] * (sense.rank is None and (bool(sense.tests) or not sense.aggregates))
        return
    has_asked = any(mark.role == "ask" for mark in state.marks)
    is_request = (
        is_requested(state, cues)
        or phrase.operator in QUESTION_WORDS
        or (phrase.operator == "person" and not state.nodes)
    )
    is_figure = not cues and phrase.plural and sense.aggregates == ("amount",)  # "Client totals".
    follows_asked = state.role == "ask" and (is_figure or not _JOINERS.isdisjoint(cues))
    if phrase.operator == "margin":
        yield from [("ask", ())] * ("difference" in cues)
        return
    if phrase.operator == "grouping":
        yield from [("each", ())] * cues.isdisjoint(("not", "nor", "or"))
        return
    if phrase.category is not Category.NOUN:
        is_first = not state.nodes and (phrase.operator == "superlative" or cues == {"wh"})
        is_listed = (
            (phrase.operator == "stated" or (sense.rank is not None and not phrase.operator))
            and (is_request or follows_asked)
            and "have" not in cues
        )
        # "What closes in March" asks for no date.
        is_verb = sense.kind == "date" and len(sense.features) > 1 and "the" not in cues
        is_listed = is_listed and not (phrase.operator == "stated" and not state.nodes and is_verb)
        yield (
            "order" if phrase.operator == "order" else "",
            ("condition_first",) * is_first + ("unasked",) * is_listed,
        )
        if is_listed and (sense.step or sense.aggregates) and not phrase.modifiers:
            yield "ask", ("asked_rank",)
        return
    if cues & {"not", "nor", "or"} or (state.yes_no and "by" not in cues):
        if not sense.aggregates and phrase.operator not in QUESTION_WORDS:
            yield "", ("idle_label",) * (phrase.operator == "label" and "verb" in cues)
        return
    is_cut = not state.cues.isdisjoint(("top", "bottom"))
    is_ranking = not state.cues.isdisjoint(("top", "bottom", "top by", "bottom by", "sorted"))
    if (
        "order" in cues
        or (is_ranking and "by" in cues)
        or (is_cut and "in" in cues and sense.is_measure)
        or ("sorted" in cues and cues & {"of", "in"})
    ):
        yield "order", ()
        return
    if state.marks and state.marks[-1].role == "order" and cues & _JOINERS and cues <= _NEXT_KEY:
        yield "order", ()
        return
    if "each" in cues and not phrase.is_possessed and sense.aggregates in ((), ("amount",)):
        yield "each", ()
        return
    if has_asked and cues == {"and"} and state.marks[-1].role == "each" and not sense.aggregates:
        yield "each", ("second_group",)
    if "by" in cues:
        if sense.aggregates in ((), ("amount",)) and (grouping := _grouping(state, sense)):
            yield (
                "each",
                grouping + ("asked_maybe",) * bool(phrase.plural or phrase.modifiers or "the" in cues),
            )
        if sense.step or sense.aggregates:
            yield "order", ("order_by",)
    asked: Features | None
    unasked: Features
    is_attribute = sense.kind != "entity"
    if ("who" in cues and sense.is_measure) or (
        not has_asked and "have" in cues and is_attribute and not is_request
    ):
        asked, unasked = ("asked_oddly",), ()
    elif not state.nodes and {"wh", "do"} <= cues <= {"wh", "do", "the", "a"} and not is_attribute:
        asked, unasked = ("asked_oddly",), ()  # "What do owls eat" asks for no owls.
    elif is_request or follows_asked:
        asked, unasked = (), ("unasked",)
    elif not has_asked:
        fronted = not cues.isdisjoint(("in", "of", "have", "that")) or (
            bool(state.nodes) and "request" not in state.cues
        )
        asked, unasked = (
            (("asked_maybe",), ()) if fronted and not sense.aggregates else ((), ("unasked_maybe",))
        )
    elif "their" in cues if "have" in cues else not _JOINERS.isdisjoint(cues):
        plain = (
            "their" in cues
            or sense.aggregates
            or (cues <= {"the", *_JOINERS} and "the" in cues and (is_attribute or phrase.operator == "label"))
        )
        asked, unasked = (
            ((), ("unasked_maybe",))
            if plain
            else (
                ("asked_maybe",),
                ("unasked_maybe",) * (is_attribute or cues.isdisjoint(("have", "verb", "in", "be"))),
            )
        )
    else:
        asked, unasked = ("asked_oddly",) if is_attribute or sense.aggregates else None, ()
    if asked is not None:
        yield "ask", asked + ("pronoun",) * ("hinted" in sense.features or "inflected" in sense.features)
    if not sense.aggregates and phrase.operator not in QUESTION_WORDS:
        unasked += ("idle_label",) * (phrase.operator == "label" and "verb" in cues)
        yield "", unasked + ("unasked_maybe",) * (has_asked and "and" in cues and is_attribute)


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
