"""Global features for the words that a reading makes nothing of."""

from collections.abc import Iterator, Sequence

from scanner.parsers.grammar.joins import Graph
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.morphology import are_related
from scanner.parsers.grammar.query import Mark, Nodes, ancestry, neighbours, rival_measure
from scanner.parsers.grammar.state import State


def idle(graph: Graph, nodes: Nodes, marks: Sequence[Mark]) -> Iterator[str]:
    """A word that adds nothing to the form has probably been misread, and its condition dropped."""
    used = {at for mark in marks if mark.role != "guess" for at in (mark.node, mark.owner, mark.rival)}
    used |= {at for mark in marks if mark.rival >= 0 and (at := rival_measure(nodes, marks, mark))}
    operands = {step for node in nodes if node.attribute for step in node.attribute.operands}
    used |= {at for at, node in enumerate(nodes) if node.attribute in operands}  # "Due each month".
    for number, guess in enumerate(marks):
        later = (
            m
            for m in marks[number:]
            if m.role in ("test", "rank") and guess.node in (*ancestry(nodes, m.node), m.owner)
        )
        is_tested = any(m.node == guess.node and m.role in ("test", "rank") for m in marks)
        if guess.role == "guess" and not is_tested and not any(later):
            yield "idle_guess"
    for at, node in enumerate(nodes):
        if node.said and at not in used and len(list(neighbours(nodes, at))) <= 1:
            if node.said == "guess":
                yield "idle_guess"
            elif node.said == "verb":
                yield "idle_verb"
            elif node.attribute:
                is_denied = any(nodes[number].joint == "not" for number in ancestry(nodes, at))
                can_lack = node.said == "having" and (is_denied or not graph.is_total(node.attribute))
                yield "exists_attribute" if can_lack else "idle_attribute"
            elif len(nodes) > 1:
                yield "exists_thing"


def unexplained(graph: Graph, state: State) -> Iterator[str]:
    """A verb may stand for a plain link, but hardly for one with its own name: "invaded" for "borders"."""
    is_unkeyed = state.cues.isdisjoint(("ascending", "descending")) and all(
        m.role != "order" for m in state.marks
    )
    if "sorted" in state.cues and is_unkeyed:
        yield "idle_sort"
    tests = sum(len(mark.tests) for mark in state.marks)
    if "both" in state.cues and tests == 1 and "ask" not in [mark.role for mark in state.marks[1:-1]]:
        yield "idle_both"  # "Over 60 in both maths and art" is two conditions.
    if "both" in state.cues and "and_as_or" in state.features:
        yield "either_for_both"
    joins = [
        node.step
        for node in state.nodes
        if node.step and node.step.source and node.step.target and not node.stated
    ]
    named = [step for step in joins if step.is_named]
    is_far = len(named) == len(joins) or "join_fork" in state.features
    for phrase, sense in state.used if joins and (named or is_far) else ():
        if sense is None and phrase.operator in ("verb", "begin"):
            is_odd = (is_far and "skip_odd_verb" in phrase.features) or any(
                step.source & step.target for step in named
            )
            yield "other_relation" if is_odd else "loose_relation"


def unfounded(lexicon: Lexicon, state: State) -> Iterator[str]:
    """ "Reviewed" stands for a link only among reviews or ratings, and an unknown verb stands for none."""
    verbs = [phrase for phrase, sense in state.used if sense is None and phrase.verb]
    if "person" in state.cues and {"vector_far", "pronoun"}.issubset(state.features):
        yield "unfounded_verb"  # The verb was taken for a column, and nothing says which "who" is.
    # With nothing to link, a plain verb says nothing, unless it is all that is said: "guests who accepted".
    if not _has_unstated_link(state) and len(state.nodes) > 1:
        verbs = [phrase for phrase in verbs if "skip_odd_verb" in phrase.features]
    if not verbs:
        return
    words: set[str] = set()
    for node in state.nodes:
        words.update(lexicon.nouns_of(node.sorts) if node.sorts else ())
        words.update(lexicon.words_of(node.step) if node.step else ())
    for phrase in verbs:
        nouns = lexicon.wording.deeds.get(phrase.verb)
        is_plain = nouns is None and "skip_odd_verb" not in phrase.features and len(state.nodes) > 1
        fits = not words.isdisjoint(nouns or ()) or any(_is_from(word, phrase.verb) for word in words)
        if not (is_plain or fits):
            yield "unfounded_verb"


def _has_unstated_link(state: State) -> bool:
    """Whether no word says how two things are linked, or in which column a name or a "who" is."""
    nodes = state.nodes
    if any(node.step and node.step.source and node.step.target and not node.stated for node in nodes):
        return True
    if any(phrase.operator == "person" and sense and sense.step for phrase, sense in state.used):
        return True
    named = (nodes[mark.node] for mark in state.marks if mark.is_name)
    return any(
        node.attribute
        and node.attribute.kind == "text"
        and node.attribute.entry.role == "value"
        and not node.said
        for node in named
    )


def _is_from(word: str, verb: str) -> bool:
    return word == verb or are_related(word, verb)
