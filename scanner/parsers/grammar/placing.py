"""The ways to add one phrase to a reading, each with the features that tell how likely it is."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.parsers.grammar.attachment import Site, changed, sites
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Phrase, Sense
from scanner.parsers.grammar.query import Mark, Node, Nodes, ancestry, holder, is_single, route
from scanner.parsers.grammar.roles import roles
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features, Weights

MAX_NODES = 40
_ANCHORS = 5
_SLACK = 0.7
_NONE: frozenset[str] = frozenset()
_MODIFIER = frozenset(["modifier"])
_GUESSED = frozenset(["vector_near", "vector_fair", "vector_far", "abbreviated", "derived"])
_PARALLEL = frozenset(["and", "or", "nor", "comma", "stop"])
_FINITE = frozenset(["have", "be", "do", "verb", "begin"])
_RELATIVE = frozenset(["that", "who", "wh"])


class Placer:
    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        self.lexicon, self.graph, self.weights = lexicon, lexicon.graph, weights

    def place(self, state: State, cues: frozenset[str], phrase: Phrase, floor: float) -> Iterator[State]:
        """The states after the phrase. Those that cannot reach the score `floor` may be left out."""
        if len(state.nodes) > MAX_NODES:
            return
        context = _context(state, cues, phrase)
        state = self._charged(state, phrase.features + context)
        for sense in phrase.senses:
            if state.score + self.weights.score(sense.features) + _SLACK < floor:
                continue
            if "measure" in cues and not sense.is_measure:
                continue
            for role, features in roles(state, cues, phrase, sense):
                ready = self._charged(state, sense.features + features)
                if ready.score + _SLACK < floor:
                    continue
                if phrase.operator == "again":
                    yield from _asked_again(ready, sense, role)
                else:
                    yield from self._put(ready, cues, phrase, sense, role, None, floor)

    def _charged(self, state: State, features: Features) -> State:
        if not features:
            return state
        return replace(
            state, score=state.score + self.weights.score(features), features=state.features + features
        )

    def _nested(
        self, state: State, cues: frozenset[str], phrase: Phrase, anchors: list[int] | None, floor: float
    ) -> Iterator[State]:
        """A modifier or an owner, which has no role of its own."""
        for sense in phrase.senses:
            ready = self._charged(state, phrase.features + sense.features)
            if ready.score + _SLACK >= floor and not (
                cues != _MODIFIER and (sense.aggregates or sense.kind != "entity")
            ):
                yield from self._put(ready, cues, phrase, sense, "", anchors, floor)

    def _put(
        self,
        state: State,
        cues: frozenset[str],
        phrase: Phrase,
        sense: Sense,
        role: str,
        anchors: list[int] | None,
        floor: float,
    ) -> Iterator[State]:
        if phrase.owner:
            # The owner takes the phrase's place in the tree, and the phrase hangs from it.
            bare = replace(phrase, owner=None)
            for owned in self._nested(state, cues | {"owner"}, phrase.owner, anchors, floor):
                outer = next((head for head in owned.heads[1:] if head < len(state.nodes)), -1)
                for made in self._put(
                    replace(owned, ends=None), cues & {"have"}, bare, sense, role, [owned.heads[0]], floor
                ):
                    last = made.marks[-1] if len(made.marks) > len(owned.marks) else None
                    if last and last.aggregate and last.owner >= 0 and outer >= 0:
                        made = replace(made, marks=(*made.marks[:-1], replace(last, owner=outer)))
                    yield made
            return
        joint = "or" if "or" in cues else ""
        negated = phrase.negated != (not cues.isdisjoint(("not", "nor")))
        is_owned = (
            bool(sense.aggregates or sense.rank) and role != "ask" or (role == "ask" and bool(sense.rank))
        )
        for anchor, cost in self._anchors(state, cues, sense, anchors, is_owned or negated or bool(joint)):
            if state.score + self.weights.score(cost) + _SLACK < floor:
                continue
            nodes = state.nodes
            if anchor < 0 and (joint or negated):
                nodes, anchor = (Node(-1, None, sense.sorts),), 0
            for kind in (joint, "not" * negated):
                if kind:
                    nodes, anchor = (
                        (
                            *nodes,
                            replace(nodes[anchor], parent=anchor, step=None, joint=kind, said="", name=""),
                        ),
                        len(nodes),
                    )
            apart = (
                not _PARALLEL.isdisjoint(cues)
                or "other" in cues
                or phrase.category is Category.VERB
                or (sense.kind == "entity" and sense.step is not None)
            )
            for site in sites(self.graph, nodes, anchor, sense, apart and role != "ask"):
                features = cost + site.features + self._fit(state, cues, phrase, sense, site, anchor)
                if state.score + self.weights.score(features) + _SLACK * bool(phrase.modifiers) >= floor:
                    for marked in self._marked(
                        self._charged(state, features), cues, phrase, sense, role, site, anchor
                    ):
                        yield from self._modified(marked, cues, phrase, site, anchor, floor)

    def _modified(
        self, state: State, cues: frozenset[str], phrase: Phrase, site: Site, anchor: int, floor: float
    ) -> Iterator[State]:
        states = [state]
        for modifier in phrase.modifiers:
            anchors = [site.node]
            # In "has the largest city", the rivals are the cities of the things that have them.
            if (
                modifier.senses[0].rank
                and not modifier.senses[0].aggregates
                and anchor >= 0
                and cues & {"have", "verb", "begin"}
                and not is_single(self.graph, route(site.nodes, anchor, site.node))
            ):
                anchors = [anchor]
            states = [
                made
                for s in states
                for made in self._nested(
                    replace(s, ends=None, role="noun"), _MODIFIER, modifier, anchors, floor
                )
            ]
            states = sorted(states, key=lambda made: -made.score)[:4]
        for made in states:
            yield (
                replace(made, heads=state.heads, role=state.role, ends=state.ends)
                if phrase.modifiers
                else made
            )

    def _anchors(
        self, state: State, cues: frozenset[str], sense: Sense, given: list[int] | None, matters: bool
    ) -> Iterator[tuple[int, Features]]:
        """The nodes that a phrase may hang from. Unless the choice `matters`, an attribute's is its holder's."""
        if given is not None or not state.nodes:
            yield from ((anchor, ()) for anchor in given or [-1])
            return
        nodes, passed = state.nodes, 0
        named = {mark.node for mark in state.marks if mark.is_name}
        is_predicate = not _PARALLEL.isdisjoint(cues) or (
            not _FINITE.isdisjoint(cues) and _RELATIVE.isdisjoint(cues)
        )
        for number, head in enumerate(state.heads[:_ANCHORS]):
            node = nodes[head]
            features: Features = ("far_anchor",) * (
                min(passed, 1)
                if is_predicate and "have" in cues and "their" not in cues and not _PARALLEL & cues
                else 0
                if is_predicate
                else passed
            )
            if state.ends and head in state.ends and is_predicate == bool(cues & {"be"}):
                features = () if head == state.ends["of" not in cues] else ("wrong_end",)
            elif state.ends and state.role == "verb" and not is_predicate:
                features += ("wrong_end",)
            if node.attribute:
                if not (matters or node.attribute is sense.step or "and" in cues):
                    continue
                if nodes[node.parent].said and node.attribute is not sense.step:
                    features += ("attribute_anchor",) * 2
                passed += matters and not nodes[node.parent].said and head not in named
            elif head in named and (number or matters) and len(state.heads) > 1:
                features += ("name_anchor",) * matters
            else:
                passed += bool(node.said) and head not in named
                features += ("attribute_anchor",) * (matters and not node.said)
            if not _PARALLEL.isdisjoint(cues) and _is_enclosed(nodes, head):
                features += ("far_anchor",) * 2
            if "their" in cues and ancestry(nodes, head)[-1]:
                features += ("correlated",)
            yield head, features

    def _fit(
        self, state: State, cues: frozenset[str], phrase: Phrase, sense: Sense, site: Site, anchor: int
    ) -> Features:
        """How well the words agree with the place that they are put in."""
        features: Features = ()
        step, at = sense.step, site.node
        is_old = at < len(state.nodes)
        on_it = [mark for mark in state.marks if mark.node == at] if is_old else []
        if step and step.target and step.source & step.target:
            if phrase.category is Category.VERB:
                forward = ("passive" in cues) == ("by" in phrase.operator)
            else:
                forward = (
                    cues.isdisjoint(("be", "of", "ask", "wh"))
                    or not cues.isdisjoint(("have", "their"))
                    or bool(state.role == "ask" and cues & _PARALLEL)
                )
            features += ("wrong_end",) * (anchor >= 0 and site.forward != forward)
        if sense.tests and not sense.aggregates:
            is_name = sense.tests[0].operator in ("is", "equal")
            if any(
                mark.role == "test"
                and not mark.aggregate
                and (is_name and mark.is_name)
                and mark.tests != sense.tests
                for mark in on_it
            ):
                features += ("conflict",)
            elif (
                is_old
                and state.nodes[at].said
                and at == state.heads[0]
                and state.role == "noun"
                and is_name
                and cues.isdisjoint(("in", "have", "and", "comma"))
            ):
                features += ("echo",)
            if is_old and phrase.operator == "unstated" and site.nodes[at].attribute:
                features += ("same_attribute",)
            elif (
                phrase.operator == "unstated" and step and any(node.attribute is step for node in state.nodes)
            ):
                features += ("same_attribute",)
            elif (
                phrase.operator == "unstated"
                and step
                and "verb" in cues
                and not self.lexicon.is_plain_time(step)
            ):
                features += ("verb_unexplained",)
            if (
                is_old
                and not step
                and is_name
                and cues & {"in", "have", "verb", "by"}
                and "named" not in cues
                and at == anchor
                and not state.ends
                and state.role != "verb"
            ):
                features += ("restated_apart",)
        elif (
            phrase.category is Category.NOUN
            and is_old
            and not step
            and (state.nodes[at].said or on_it)
            and phrase.operator != "label"
        ):
            is_new_thing = (
                not cues.isdisjoint(("other", "verb"))
                or ("have" in cues and at == anchor)
                or (
                    "in" in cues
                    and at == anchor
                    and state.role != "verb"
                    and "each" not in cues
                    and bool(state.nodes[at].name)
                )
            )
            features += (
                ("restated_apart",)
                if is_new_thing and not (state.ends and at in state.ends)
                else ("restated",) * bool(state.nodes[at].name)
            )
            features += ("restated_apart",) * (
                not _GUESSED.isdisjoint(sense.features) and bool(state.nodes[at].name)
            )
        return features

    def _marked(
        self,
        state: State,
        cues: frozenset[str],
        phrase: Phrase,
        sense: Sense,
        role: str,
        site: Site,
        anchor: int,
    ) -> Iterator[State]:
        """The state with the phrase's marks on its node."""
        nodes, at, marks = site.nodes, site.node, list(state.marks)
        aggregate = sense.aggregates[0] if sense.aggregates else ""
        owner = anchor if anchor >= 0 else site.source
        if sense.rank and not aggregate:
            owner = holder(nodes, owner)
        is_measured = bool(aggregate) and (sense.tests or sense.rank or role == "order")
        if is_measured and (
            anchor < 0
            or (
                is_single(self.graph, route(nodes, owner, at))
                and not _is_enclosed(nodes, owner)
                or owner == at
            )
        ):
            if anchor >= 0 and aggregate == "count":
                return
            state = self._charged(state, ("aggregate_of_one",))
        heads = [at, site.source] if phrase.category is not Category.CONDITION else [holder(nodes, at)]
        if phrase.category is Category.VERB and not site.forward:
            heads.reverse()
        if sense.tests:
            marks.append(
                Mark("test", at, owner if aggregate else -1, aggregate, "", sense.tests, sense.every)
            )
            if sense.tests[0].rival is not None:
                nodes, heads = self._with_rival(nodes, marks, sense, owner)
        elif sense.rank or role == "order":
            marks.append(
                Mark(
                    "order" if role == "order" else "rank",
                    at,
                    owner,
                    aggregate.replace("amount", ""),
                    rank=sense.rank,
                )
            )
        if role == "each":
            marks.append(Mark("each", at))
        elif role == "ask":
            marks += [Mark("ask", at, -1, function, sense.outer) for function in sense.aggregates or ("",)]
        nodes = _said(nodes, cues, phrase, sense, site)
        ends = None
        if sense.step and sense.step.target:
            ends = (
                (heads[0], heads[0])
                if phrase.category is Category.VERB
                else (site.source, at if site.forward else site.source)
            )
        last = (
            role
            if role == "ask"
            else "verb"
            if phrase.category is Category.VERB
            else "noun"
            if phrase.category is Category.NOUN
            else "condition"
        )
        order = tuple(
            dict.fromkeys([*heads, *([anchor] if anchor >= 0 and nodes[anchor].joint else []), *state.heads])
        )
        made = replace(
            state,
            nodes=nodes,
            marks=tuple(marks),
            heads=order,
            role=last,
            ends=ends,
            used=(*state.used, (phrase, sense)),
        )
        yield made
        previous = state.marks[-1] if state.marks else None
        if (
            role == state.role == "ask"
            and previous
            and previous.aggregate in ("avg", "sum", "min", "max")
            and not aggregate
            and not sense.rank
            and sense.kind == "number"
            and "the" not in cues
        ):
            # "The average age and weight" asks for two averages.
            shared = [replace(m, node=at) for m in state.marks if m.role == "ask" and m.node == previous.node]
            yield self._charged(replace(made, marks=(*state.marks, *shared)), ("shared_aggregate",))

    def _with_rival(
        self, nodes: Nodes, marks: list[Mark], sense: Sense, owner: int
    ) -> tuple[Nodes, list[int]]:
        """Starts the separate tree for what a comparison is with."""
        root, step = len(nodes), sense.step
        marks[-1] = replace(marks[-1], rival=root)
        if sense.aggregates or step is None:
            return (*nodes, Node(-1, None, nodes[owner].sorts, nodes[owner].attribute)), [root]
        sorts = step.source
        for other in self.graph.attributes:
            sorts |= other.source if other.name == step.name else 0
        marks.append(Mark("rival", root + 1))
        return (
            *nodes,
            Node(-1, None, sorts),
            Node(root, step, step.target, None if step.target else step),
        ), [root]


def _context(state: State, cues: frozenset[str], phrase: Phrase) -> Features:
    if phrase.operator == "subject" and cues.isdisjoint(("that", "wh", "and")):
        return ("wrong_end", "wrong_end")
    if (
        phrase.operator == "counted"
        and phrase.senses[0].aggregates
        and cues.isdisjoint(("have", "verb", "begin", "by", "in"))
        and state.role != "verb"
    ):
        return ("counted_number",)
    return ()


def _said(nodes: Nodes, cues: frozenset[str], phrase: Phrase, sense: Sense, site: Site) -> Nodes:
    """Notes on the phrase's nodes that words name them."""
    if phrase.category is Category.VERB:
        for at in (site.node, site.source):
            nodes = nodes if nodes[at].said else changed(nodes, at, said="verb")
        return nodes
    node = nodes[site.node]
    if phrase.category is Category.CONDITION and not sense.aggregates:
        return nodes
    said = (
        "guess"
        if not _GUESSED.isdisjoint(sense.features)
        else "having"
        if node.attribute and cues & {"have", "not", "nor"}
        else "noun"
    )
    name = sense.name if sense.name and node.sorts == sense.sorts else node.name or sense.name
    if phrase.operator == "label":
        return nodes
    return changed(
        nodes, site.node, said=said if node.said in ("", "verb", "guess") else node.said, name=name
    )


def _is_enclosed(nodes: Nodes, at: int) -> bool:
    """Whether a node is under a negation or an "or", or in the tree of a comparison."""
    line = ancestry(nodes, at)
    return line[-1] != 0 or any(nodes[number].joint for number in line)


def _asked_again(state: State, sense: Sense, role: str) -> Iterator[State]:
    """ "The count" is the one that the question already has, or else of the things that it is about."""
    if role not in ("ask", "order"):
        return
    function = sense.aggregates[0]
    earlier = [mark for mark in state.marks if mark.aggregate == function]
    grouped = {mark.node for mark in state.marks if mark.role in ("each", "ask")}
    things = [at for at in state.heads if at not in grouped and not state.nodes[at].attribute]
    if earlier or (things and function == "count"):
        at = earlier[-1].node if earlier else things[0]
        mark = (
            Mark("ask", at, -1, function)
            if role == "ask"
            else Mark("order", at, min(grouped, default=0), function)
        )
        yield replace(state, marks=(*state.marks, mark), role=role, ends=None)
