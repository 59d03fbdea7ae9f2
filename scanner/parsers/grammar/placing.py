"""The ways to add one phrase to a reading."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from scanner.parsers.grammar.agreement import agreement, context
from scanner.parsers.grammar.anchors import PARALLEL, anchors
from scanner.parsers.grammar.attachment import Site, sites
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.marking import asked_again, marked
from scanner.parsers.grammar.phrases import Phrase
from scanner.parsers.grammar.query import Node, Nodes, holder, is_single, route
from scanner.parsers.grammar.roles import roles
from scanner.parsers.grammar.state import Move, State
from scanner.parsers.grammar.weights import Features, Weights

MAX_NODES = 40
SLACK = 0.7
"""About the most that the place of a phrase can add to its score."""
_MODIFIED = 4
"""How many ways to attach a modifier are kept."""
_MODIFIER = frozenset(["modifier"])


class Placer:
    """For one question."""

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        self.lexicon, self.graph, self.weights = lexicon, lexicon.graph, weights
        self.floor = -math.inf
        """States that cannot reach this score are left out. The search raises it as it finds better ones."""
        self.sites = cache(lambda *place: list(sites(lexicon.graph, *place)))
        self.allowance = 0
        """How many more attachments may be tried. It keeps the time linear in the length of a question."""

    def place(self, state: State, cues: frozenset[str], phrase: Phrase) -> Iterator[State]:
        if len(state.nodes) > MAX_NODES:
            return
        state = self._charged(state, phrase.features + context(state, cues, phrase))
        for sense in phrase.senses:
            if not self._can_reach(state, sense.features) or ("measure" in cues and not sense.is_measure):
                continue
            for role, features in roles(state, cues, phrase, sense):
                if self._can_reach(state, sense.features + features):
                    ready, move = (
                        self._charged(state, sense.features + features),
                        Move(cues, phrase, sense, role),
                    )
                    yield from (
                        asked_again(ready, move)
                        if phrase.operator == "again"
                        else self._put(ready, move, None)
                    )

    def _can_reach(self, state: State, features: Features) -> bool:
        return state.score + self.weights.score(features) + SLACK >= self.floor

    def _charged(self, state: State, features: Features) -> State:
        if not features:
            return state
        return replace(
            state, score=state.score + self.weights.score(features), features=state.features + features
        )

    def _put(self, state: State, move: Move, given: int | None) -> Iterator[State]:
        """Hangs a phrase from the `given` node, or from any that it may be about."""
        self.allowance -= 1
        if self.allowance < 0:
            return
        if move.phrase.owner:
            yield from self._owned(state, move, move.phrase.owner, given)
            return
        sense = move.sense
        is_relation = sense.step is not None and bool(sense.step.target)
        apart = is_relation or "other" in move.cues or not PARALLEL.isdisjoint(move.cues)
        apart = move.role != "ask" and (apart or (move.cues == _MODIFIER and bool(sense.tests)))
        for head, cost in anchors(state, move) if given is None else [(given, ())]:
            if not self._can_reach(state, cost):
                continue
            nodes, anchor = _with_joints(state.nodes, head, move)
            for site in self.sites(nodes, anchor, sense.sorts, sense.step, apart):
                if not self._can_reach(state, cost + site.features):
                    continue
                features = cost + site.features + agreement(self.lexicon, state, move, site, anchor)
                if (
                    state.score + self.weights.score(features) + SLACK * bool(move.phrase.modifiers)
                    >= self.floor
                ):
                    for made, more in marked(self.graph, state, move, site, anchor):
                        yield from self._modified(self._charged(made, features + more), move, site, anchor)

    def _owned(self, state: State, move: Move, owner: Phrase, given: int | None) -> Iterator[State]:
        """The owner takes the phrase's place in the tree, and the phrase hangs from it."""
        rest = Move(move.cues & {"have"}, replace(move.phrase, owner=None), move.sense, move.role)
        role = "each" if "each" in move.cues and move.phrase.is_possessed else ""
        cues = move.cues | {"their"} if "their" in move.phrase.features else move.cues
        for sense in owner.senses:
            features = owner.features + sense.features
            if sense.aggregates or sense.kind != "entity" or not self._can_reach(state, features):
                continue
            features += ("borrowed",) * (not sense.step and rest.could_be_of(sense.sorts))
            for owned in self._put(self._charged(state, features), Move(cues, owner, sense, role), given):
                outer = next((head for head in owned.heads[1:] if head < len(state.nodes)), -1)
                for made in self._put(replace(owned, ends=None), rest, owned.heads[0]):
                    last = made.marks[-1] if len(made.marks) > len(owned.marks) else None
                    if last and last.aggregate and last.owner >= 0 and outer >= 0:
                        made = replace(made, marks=(*made.marks[:-1], replace(last, owner=outer)))
                    yield made

    def _modified(self, state: State, move: Move, site: Site, anchor: int) -> Iterator[State]:
        if not move.phrase.modifiers:
            yield state
            return
        states = [state]
        sorts = site.nodes[holder(site.nodes, site.node)].sorts
        for modifier in move.phrase.modifiers:
            found: list[State] = []
            for sense in modifier.senses:
                inner = Move(_MODIFIER, modifier, sense, "")
                features = modifier.features + sense.features + ("borrowed",) * inner.could_be_of(sorts)
                is_wide = sense.rank and not sense.aggregates and self._ranks_within(move, site, anchor)
                for before in (s for s in states if self._can_reach(s, features)):
                    ready = self._charged(replace(before, ends=None, role="noun"), features)
                    found += self._put(ready, inner, anchor if is_wide else site.node)
            states = sorted(found, key=lambda made: -made.score)[:_MODIFIED]
        yield from (replace(made, heads=state.heads, role=state.role, ends=state.ends) for made in states)

    def _ranks_within(self, move: Move, site: Site, anchor: int) -> bool:
        """In "which Asian country has the largest city", only the cities of those countries compete."""
        if anchor < 0 or "in" in move.cues or move.cues.isdisjoint(("have", "verb", "begin")):
            return False
        is_other_class = not site.nodes[anchor].sorts & site.nodes[site.node].sorts
        return is_other_class and not is_single(self.graph, route(site.nodes, anchor, site.node))


def _with_joints(nodes: Nodes, anchor: int, move: Move) -> tuple[Nodes, int]:
    """An "or" or a "not" opens a branch of its own, which shares no node with the rest."""
    joints = ["or"] * ("or" in move.cues) + ["not"] * move.is_negated
    if anchor < 0 and joints:
        nodes, anchor = (Node(-1, None, move.sense.sorts),), 0
    for joint in joints:
        here = nodes[anchor]
        nodes, anchor = (*nodes, Node(anchor, None, here.sorts, here.attribute, joint)), len(nodes)
    return nodes, anchor
