"""Features for how well the words of a phrase agree with the place in the tree that it is put in."""

from __future__ import annotations

from collections import Counter

from scanner.parsers.grammar.anchors import PARALLEL
from scanner.parsers.grammar.attachment import Site
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import PERIODS, Category, Phrase, Sense
from scanner.parsers.grammar.query import Node, ancestry, holder, route
from scanner.parsers.grammar.state import Move, State
from scanner.parsers.grammar.weights import Features

_LINKING = frozenset(["in", "have", "verb", "by"])


def context(state: State, cues: frozenset[str], phrase: Phrase) -> Features:
    """What speaks for or against a phrase after these cues, wherever it is put."""
    first = phrase.senses[0]
    if state.ends and "not" in cues and "be" not in cues and PARALLEL.isdisjoint(cues) and first.name:
        return ("conflict",) * 2
    is_object = state.ends is not None or not cues.isdisjoint(("verb", "have"))
    if (
        is_object
        and state.nodes
        and first.name
        and not first.aggregates
        and not cues.isdisjoint(("all", "each"))
    ):
        # "Took all the courses" has a rule of its own, and "some" would be wrong.
        is_grouped = "each" in cues and any(mark.aggregate or mark.rank for mark in state.marks)
        return ("universal",) * (not is_grouped and cues.isdisjoint(("ask", "in", "of", "not", *PARALLEL)))
    if first.tests and first.tests[0].rival == "" and not cues and state.marks and state.marks[-1].is_name:
        is_number = state.marks[-1].tests[0].operator == "equal"  # "10% more than" is not 10, and more than.
        return ("conflict",) * 2 * is_number
    if phrase.operator == "unstated" and (features := _of_bare_bound(state, cues, first)):
        return features
    if (
        {"a", "distinct"} <= cues
        and phrase.category is Category.NOUN
        and not (phrase.plural or first.aggregates)
    ):
        return ("conflict",) * 2  # "A different team from" compares.
    if cues == {"of"} and first.tests and state.used and "own_rival" in state.used[-1][0].features:
        return ("conflict",)  # "Ends before the start of the lunch" is not about its own start.
    if cues == {"a"} and phrase.operator in PERIODS and not phrase.parts:
        return ("conflict",) * 2  # "900 a month".
    if phrase.operator == "whole" and cues.isdisjoint(("all", "the")):
        return ("conflict",) * 2
    if phrase.operator == "subject":
        return ("wrong_end", "wrong_end") if cues.isdisjoint(("that", "wh", "and")) else ("subject",)
    if "of" in cues and state.role == "ask" and first.name and _is_of_another(state, first.sorts):
        return ("of_another",)
    if phrase.operator == "every":
        return ("universal",) * (not is_object)
    is_grouping = "grouping" in (phrase.operator, state.used[-1][0].operator if state.used else "")
    if phrase.category is Category.NOUN and not cues and state.role not in ("", "verb") and not is_grouping:
        after_number = state.used[-1][0].operator == "unstated"  # It counts the noun, then.
        is_thing = first.name or first.aggregates or (after_number and first.is_measure)
        return ("juxtaposed",) * bool(is_thing and not state.ends) * (1 + after_number)
    if phrase.operator == "counted" and first.aggregates and state.role != "verb":
        return ("counted_number",) * cues.isdisjoint(("begin", *_LINKING))
    return ()


def _of_bare_bound(state: State, cues: frozenset[str], bound: Sense) -> Features:
    """In "which tools cost over 20" and "what closes in March", the word before it is not asked for."""
    if any(mark.rival in state.heads[:1] for mark in state.marks):
        return ("conflict",)  # The number is the comparison's own.
    if state.role != "ask":
        return ()
    last, sense = max(state.used, key=lambda pair: pair[0].end)
    if not (sense and sense.is_measure) or sense.aggregates:
        return ()
    if not cues and ("request" not in state.cues or last.modifiers or last.owner):
        return ("asks_its_verb",)
    return (
        ("asks_its_verb",) * 2 * (sense.kind == bound.kind == "date" and not (last.operator or last.plural))
    )


def _is_of_another(state: State, sorts: int) -> bool:
    """In "the names and credits of courses", all that courses have is theirs."""
    starts = Counter(phrase.start for phrase, sense in state.used if sense)
    alone = [(phrase, sense) for phrase, sense in state.used if sense and starts[phrase.start] == 1]
    return not any(sense.name for _, sense in alone) and any(
        own.sorts & sorts and len(own.features) <= len(sense.features) + 1
        for phrase, sense in alone
        if not (sense.sorts & sorts or sense.aggregates)
        for own in phrase.senses
    )


def agreement(lexicon: Lexicon, state: State, move: Move, site: Site, anchor: int) -> Features:
    sense = move.sense
    features = _direction(state, move, site) if anchor >= 0 else ()
    if (
        (move.phrase.category is Category.CONDITION or move.role == "order")
        and not state.yes_no
        and anchor >= 0
    ):
        features += ("about_a_name",) * _is_about_name(state, move, site, anchor)
    if sense.step and sense.step.operands and any(n.attribute in sense.step.operands for n in state.nodes):
        features += ("same_time",)
    elif move.role == "each" and move.phrase.operator in PERIODS and not move.phrase.parts and sense.step:
        is_said = "begin" in move.cues or "verb" in move.cues or lexicon.is_log_time(sense.step)
        features += (
            ("conflict",) * 2 * (not is_said and sense.step.operands != ())
        )  # "Pay per month" is no hiring.
    if sense.tests and not sense.aggregates:
        return features + _of_test(lexicon, state, move, site, anchor)
    if move.phrase.category is Category.NOUN and not sense.step and move.phrase.operator != "label":
        return features + _of_class(state, move, site, anchor)
    return features


def _is_about_name(state: State, move: Move, site: Site, anchor: int) -> bool:
    """Whether a condition is put on a thing that is already named, and so picks nothing."""
    named = {
        m.node for m in state.marks if m.is_name and len(m.tests) == 1 and not state.nodes[m.node].attribute
    }
    if not named or (move.cues == {"modifier"} and move.sense.tests):
        return False
    while site.nodes[anchor].joint:
        anchor = site.nodes[anchor].parent
    line = ancestry(site.nodes, site.source)
    beyond = [at for at in line[1:] if at in named and at > 0]
    return (
        (site.source in named and move.sense.step is not None)
        or bool(beyond)
        or (move.has_scope and anchor in named)
    )


def _direction(state: State, move: Move, site: Site) -> Features:
    """Types cannot tell the ends of a relation within one class, so the order of the words must."""
    cues, step = move.cues, move.sense.step
    wrong = 0
    if step and step.source & step.target:
        is_target = not cues.isdisjoint(("be", "of", "ask", "wh")) and cues.isdisjoint(("have", "their"))
        is_listed = state.role == "ask" and not PARALLEL.isdisjoint(cues)
        wrong += site.forward != (move.phrase.category is Category.VERB or is_listed or not is_target)
    elif step and step.target and site.forward and "of" in cues and move.phrase.category is Category.NOUN:
        # "The name of the expert" is not that of their field.
        latest = state.nodes[holder(state.nodes, state.heads[0])] if state.nodes else None
        wrong += latest is not None and not latest.said and site.source == holder(state.nodes, state.heads[0])
    if state.ends and PARALLEL.isdisjoint(cues) and (state.role == "verb" or cues.isdisjoint(("have", "do"))):
        expected = state.ends["of" not in cues]
        landed = site.source if site.forward else site.node
        fits = bool(state.nodes[expected].sorts & site.nodes[landed].sorts)
        is_awaited = (
            not state.nodes[expected].name
            and ("of" in cues or state.role == "verb")
            and landed >= len(state.nodes)
        )
        passes = (
            any(at == expected for _, at in route(site.nodes, state.heads[0], landed) or ())
            or expected == state.heads[0]
        )
        wrong += (landed != expected and fits) or (is_awaited and not passes)
    return ("wrong_end",) * wrong


def _of_test(lexicon: Lexicon, state: State, move: Move, site: Site, anchor: int) -> Features:
    cues, sense, at, nodes = move.cues, move.sense, site.node, site.nodes
    step, is_name = sense.step, sense.tests[0].operator in ("is", "equal")
    names = [mark for mark in state.marks if mark.is_name and mark.tests != sense.tests]
    features: Features = ()
    is_number = is_name and move.phrase.operator == "unstated"
    if is_name and any(mark.node == at for mark in (state.marks if is_number else names) if mark.tests):
        features += ("conflict",)
    elif step and nodes[site.source].joint == "not" and lexicon.graph.is_single(step):
        # A dog that is not a cat says nothing: the denial must be about its owner.
        denied = nodes[site.source].parent
        features += ("conflict",) * any(
            nodes[m.node].attribute is step and nodes[m.node].parent == denied for m in names
        )
    elif is_name and state.role == "noun" and at == state.heads[0] and nodes[at].said:
        features += ("echo",) * cues.isdisjoint(("and", "comma", *_LINKING))
    if move.phrase.operator == "unstated" and step:
        asked = {
            mark.node
            for mark in state.marks
            if mark.role == "ask" and (is_name or mark.aggregate == "amount")
        }
        if any(node.attribute is step and number not in asked for number, node in enumerate(state.nodes)):
            features += ("same_attribute",) if "unstated_attribute" in sense.features else ("same_time",)
        elif (is_name or sense.tests[0].rival == "") and "unstated_attribute" in sense.features:
            features += ("unstated_equal",)
        elif "verb" in cues and not lexicon.is_plain_time(step):
            features += ("verb_unexplained",) * (1 if lexicon.is_log_time(step) else 3)
    if move.is_negated and sense.every and "both" not in cues:
        features += ("denies_both",)  # "Except A and B" is neither.
    elif is_name and cues and cues <= {"and", "comma", "the"} and "but" not in state.features:
        features += ("after_denial",) * _follows_denial(state, nodes[at])
    if "named" in cues:
        features += ("restated_apart",) * (site.source != anchor)
    elif is_name and not step and (nodes[at].name or nodes[at].joint) and at not in (state.ends or ()):
        # "The states in Texas" and "that the Ohio crosses" do not name the states themselves.
        is_subject = not cues.isdisjoint(("that", "wh", "do")) and cues.isdisjoint(("be", "not"))
        is_elliptic = bool(nodes[at].joint) and "and" in cues and state.role == "condition"
        features += ("restated_apart",) * (is_subject or is_elliptic or not _LINKING.isdisjoint(cues))
    return features


def _follows_denial(state: State, node: Node) -> bool:
    """Whether the name just before, of the same kind as this node's, was denied."""
    if not (state.marks and state.marks[-1].is_name):
        return False
    last = state.marks[-1].node
    is_alike = state.nodes[last].attribute is node.attribute and state.nodes[last].sorts == node.sorts
    return is_alike and any(state.nodes[at].joint == "not" for at in ancestry(state.nodes, last))


def _of_class(state: State, move: Move, site: Site, anchor: int) -> Features:
    """A noun may name again what the tree has, unless the words say that it is something else."""
    cues, at = move.cues, site.node
    node = site.nodes[at]
    if (
        "in" in cues
        and "skip_comparator" in state.features
        and (anchor < 0 or at == holder(site.nodes, anchor))
    ):
        return ("conflict",)  # "Items over budget" are not just the items in a budget.
    if at in (state.ends or ()) or anchor < 0:
        return ()
    if node.joint:
        return ("restated_apart",) * (not cues.isdisjoint(("other", "verb")))
    if at >= len(state.nodes) or not (node.said or any(mark.node == at for mark in state.marks)):
        return ()
    is_inside = "in" in cues and bool(node.name) and state.role != "verb" and cues.isdisjoint(("each", "all"))
    is_new = not cues.isdisjoint(("other", "verb")) or (at == anchor and ("have" in cues or is_inside))
    if is_new or (node.name and (node.said == "guess" or move.sense.is_guess)):
        return ("restated_apart",)
    return ("restated",) * bool(node.name) * (5 if {"and", "a"} <= cues or cues == {"and"} else 1)
