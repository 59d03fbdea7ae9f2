"""A beam search from left to right, which attaches each phrase to the query tree built so far."""

from __future__ import annotations

import math
from collections import defaultdict
from operator import attrgetter, itemgetter

from scanner.parsers.grammar.chart import Chart
from scanner.parsers.grammar.crossing import across
from scanner.parsers.grammar.phrases import Category, Gap, Phrase
from scanner.parsers.grammar.placing import SLACK, Placer
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Weights

BEAM = 14
MARGIN = 3.0
"""How far a reading may fall behind the best one of the same words."""
_ATTACHMENTS = 160
"""How many are tried for the phrases that end at one token."""
PLACED = (Category.NOUN, Category.VERB, Category.CONDITION)


def search(
    chart: Chart, gaps: list[list[Gap]], placer: Placer, weights: Weights, start: State
) -> tuple[list[State], int]:
    """The readings of the whole question, best first, and how many tokens the longest reading took in."""
    count = len(gaps) - 1
    starting: dict[int, list[Phrase]] = defaultdict(list)
    for phrase in (phrase for found in chart.ending for phrase in found if phrase.category in PLACED):
        starting[phrase.start].append(phrase)
    complete: list[State] = []
    beams: dict[int, list[State]] = {0: [start]}
    arrivals: dict[int, list[tuple[float, State, Gap, Phrase]]] = defaultdict(list)
    furthest = 0
    for at in range(count + 1):
        states = beams[0] if at == 0 else _expanded(arrivals.pop(at, []), placer)
        for gap in gaps[at] if states else ():
            furthest = max(furthest, gap.end)
            cost = weights.score(gap.features)
            if gap.end == count and at:
                complete += filter(None, (across(state, gap, None, weights) for state in states))
            for phrase in starting[gap.end]:
                hope = cost + chart.scores[phrase]
                arrivals[phrase.end] += [(state.score + hope, state, gap, phrase) for state in states]
    return sorted(complete, key=attrgetter("score"), reverse=True), furthest


def _expanded(arrivals: list[tuple[float, State, Gap, Phrase]], placer: Placer) -> list[State]:
    """The best states that end at one token. Phrases are tried in order of promise, until none can get in."""
    found: dict[object, State] = {}
    placer.floor, placer.allowance = -math.inf, _ATTACHMENTS
    for hope, state, gap, phrase in sorted(arrivals, key=itemgetter(0), reverse=True)[: BEAM * 6]:
        if hope + SLACK < placer.floor or placer.allowance < 0:
            break
        if (ready := across(state, gap, phrase, placer.weights)) is None:
            continue
        for made in placer.place(ready, gap.cues, phrase):
            if made.score >= placer.floor:
                key = (made.nodes, frozenset(made.marks), made.cues, made.limit, made.heads[:1], made.role)
                if key not in found or made.score > found[key].score:
                    found[key] = made
                placer.floor = max(placer.floor, made.score - MARGIN)
        if len(found) >= BEAM:
            placer.floor = max(placer.floor, sorted(state.score for state in found.values())[-BEAM])
    best = sorted(found.values(), key=attrgetter("score"), reverse=True)[:BEAM]
    return [state for state in best if state.score >= placer.floor]
