"""A beam search from left to right, which attaches each phrase to the query tree built so far."""

from __future__ import annotations

import math
from collections import defaultdict
from operator import attrgetter, itemgetter

from msgspec.structs import replace

from scanner.parsers.grammar.anchors import FINITE, PARALLEL, RELATIVE
from scanner.parsers.grammar.chart import Chart
from scanner.parsers.grammar.contrasts import CONTRASTS
from scanner.parsers.grammar.phrases import SIGNS, Category, Gap, Phrase
from scanner.parsers.grammar.placing import SLACK, Placer
from scanner.parsers.grammar.roles import is_requested
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Weights

BEAM = 14
MARGIN = 3.0
"""How far a reading may fall behind the best one of the same words."""
_ATTACHMENTS = 160
"""How many are tried for the phrases that end at one token."""
_LASTING = frozenset(
    [
        "top",
        "bottom",
        "top by",
        "bottom by",
        "sorted",
        "ascending",
        "descending",
        "sum",
        "avg",
        "both",
        "who",
        "amount",
        "named",
        "everything",
        "versus",
        *CONTRASTS,
    ]
)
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
                complete += filter(None, (_finished(state, gap, weights) for state in states))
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
        if (ready := _across(state, gap, phrase, placer.weights)) is None:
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


def _across(state: State, gap: Gap, phrase: Phrase | None, weights: Weights) -> State | None:
    """The state after the words of a gap, with what they say about the whole question."""
    limits = [limit for limit in (state.limit, gap.limit, phrase.limit if phrase else 0) if limit]
    if len(limits) > 1 or not gap.cues.isdisjoint(SIGNS):
        return None
    cues = state.cues | gap.cues & _LASTING
    if is_requested(state, gap.cues) or (not state.nodes and gap.cues & {"wh", "who"}):
        cues |= {"request", "restart"} if "request" in cues and "ask" in gap.cues else {"request"}
    if "person" in cues and state.nodes and "wh" in gap.cues and "and" in gap.cues:
        lost = all(mark.role != "ask" for mark in state.marks)  # The "who" of "who drove it, and when".
        gap = replace(gap, features=gap.features + ("unasked",) * lost)
    if "listing" in gap.features:
        cues |= {"listing"}
    if "descending" in gap.cues:
        state = replace(state, descending=(*state.descending, _key_meant(state, gap, phrase)))
    if phrase and any(mark.outer == "share" for mark in state.marks) and "predicated" not in cues:
        is_verb = phrase.category is Category.VERB or not FINITE.isdisjoint(gap.cues)
        if is_verb and gap.cues.isdisjoint(PARALLEL - {"comma"}):
            state = replace(state, subject=(len(state.nodes), len(state.marks)))
            cues |= {"predicated"} if RELATIVE.isdisjoint(gap.cues) else set()
    if not state.nodes and "who" in gap.cues:
        cues |= {"person"}
    if (
        "only" in gap.cues
        and state.nodes
        and gap.cues.isdisjoint(("ask", "stop"))
        and not (phrase and phrase.senses[0].aggregates)
    ):
        cues |= {"only"}
    has_subject = "they" in gap.cues or (
        "subject" in cues and not (gap.parts and gap.parts[0].operator in ("and", "or"))
    )
    if _dangles(gap, phrase) and not has_subject:
        gap = replace(gap, features=(*gap.features, "skip_last_verb"))
    if gap.cues & {"verb", "begin"}:
        cues -= {"subject"}
    elif phrase and (
        state.yes_no
        or "do" in gap.cues
        or (state.nodes and (gap.cues.isdisjoint(("of", "in", "by", "and", "or")) or "wh" in gap.cues))
    ):
        cues |= {"subject"}
    used = state.used + tuple((part, None) for part in gap.parts if part.features)
    score = state.score + weights.score(gap.features)
    return replace(
        state, cues=cues, limit=sum(limits), score=score, features=state.features + gap.features, used=used
    )


def _key_meant(state: State, gap: Gap, phrase: Phrase | None) -> int:
    """ "Descending" is said of the key before it, unless an "and" or the lack of one makes it the next's."""
    keys = sum(mark.role == "order" for mark in state.marks)
    cues = [part.operator for part in gap.parts]
    is_leading = (
        phrase is not None and "and" not in cues[cues.index("descending") :]
        if "descending" in cues
        else False
    )
    return keys if not keys or (is_leading and "and" in cues) else keys - 1


def _dangles(gap: Gap, phrase: Phrase | None) -> bool:
    """Whether a verb has no object after it. If none came first, it is a condition: "that were delayed"."""
    cues = [part.operator for part in gap.parts]
    if "verb" not in cues:
        return False
    after = cues[cues.index("verb") + 1 :]
    return (
        phrase is None
        or "stop" in gap.cues
        or (not {"and", "or"}.isdisjoint(after) and cues.index("verb") > 0)
    )


def _finished(state: State, gap: Gap, weights: Weights) -> State | None:
    if gap.cues & {"not", "nor", "or", "order", "measure"}:
        return None
    return _across(state, gap, None, weights)
