"""The runs of words that may lie between two phrases, and what they tell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from scanner.parsers.grammar.phrases import CONTRASTS, SIGNS, Category, Gap, Phrase
from scanner.parsers.grammar.sentence import Sentence
from scanner.parsers.grammar.weights import Weights

MAX_LIMIT = 1000
_KEPT = 4
"""How many readings of one run of words are kept."""
_MARGIN = 3.0
_BINDING = frozenset(
    "not,nor,or,each,only,order,limit,top,bottom,top by,bottom by,measure,everything,sum".split(",")
) | {"descending", "ascending", "versus", *CONTRASTS, *SIGNS}
"""Cues that change the meaning. Readings that differ in these never push each other out."""


def find_gaps(sentence: Sentence, weights: Weights) -> list[list[Gap]]:
    """For each position, the gaps that start there, the empty one included."""
    starting = defaultdict(list)
    for cue in (
        *(p for p in sentence.entries if p.category is Category.CUE),
        *_derived_cues(sentence.entries),
    ):
        starting[cue.start].append(cue)
    count = len(sentence.words)
    gaps: list[list[Gap]] = [[] for _ in range(count + 1)]
    for start in range(count, -1, -1):
        pause = frozenset(filter(None, sentence.pauses[start : start + 1]))
        found = [Gap(start, start, pause)]
        for cue in starting[start]:
            own = pause | {cue.operator} if cue.operator else pause
            found += [
                Gap(
                    start,
                    rest.end,
                    own | rest.cues,
                    cue.features + rest.features,
                    cue.limit or rest.limit,
                    (cue, *rest.parts),
                )
                for rest in gaps[cue.end]
                if not (cue.limit and rest.limit) and not (cue.operator == "not" and "not" in rest.cues)
            ]
        gaps[start] = _best(found, weights)
    return gaps


def _best(gaps: Sequence[Gap], weights: Weights) -> list[Gap]:
    """Readings of the same words at the same cost are one, with the cues of both."""
    merged: dict[tuple[int, frozenset[str], float], Gap] = {}
    for gap in gaps:
        key = (gap.end, gap.cues & _BINDING, round(weights.score(gap.features), 3))
        first = merged.get(key, gap)
        merged[key] = Gap(gap.start, gap.end, first.cues | gap.cues, first.features, first.limit, first.parts)
    kept: dict[int, list[tuple[float, frozenset[str], Gap]]] = defaultdict(list)
    for (end, binding, score), gap in sorted(merged.items(), key=lambda item: -item[0][2]):
        rivals = kept[end]
        is_new = all(binding != other or not gap.cues <= rival.cues for _, other, rival in rivals)
        if is_new and len(rivals) < _KEPT and (not rivals or score > rivals[0][0] - _MARGIN):
            rivals.append((score, binding, gap))
    return [gap for rivals in kept.values() for _, _, gap in rivals]


def _derived_cues(entries: Sequence[Phrase]) -> Iterator[Phrase]:
    """Numbers and superlatives whose measure comes later, as in "the 3 largest by area"."""
    hows = {entry.end for entry in entries if entry.operator == "how"}
    contrasts = {entry.operator for entry in entries} & CONTRASTS.keys()
    comparatives = {
        entry.start for entry in entries if entry.category is Category.COMPARATIVE and entry.senses
    }
    for entry in entries:
        if entry.operator == "amount" and entry.end in comparatives:
            contrasts.add("difference")
            yield Phrase(entry.start, entry.end, Category.CUE, operator="difference")
    for entry in entries:
        start, end = entry.start, entry.end
        if contrasts and entry.operator == ("range" if "ratio" in contrasts else "than"):
            yield Phrase(start, end, Category.CUE, operator="versus")
        elif entry.category is Category.NUMBER and entry.number in range(1, MAX_LIMIT + 1):
            yield Phrase(
                start, end, Category.CUE, features=("limit",), operator="limit", limit=int(entry.number)
            )
        elif entry.category is Category.SUPERLATIVE:
            side = "top" if entry.high else "bottom"
            if entry.operator == "top":
                yield Phrase(start, end, Category.CUE, operator=side)
            else:
                yield Phrase(
                    start, end, Category.CUE, features=("deferred_superlative",), operator=f"{side} by"
                )
        elif entry.category is Category.ADJECTIVE and start in hows:
            yield Phrase(start - 1, end, Category.CUE, features=("skip_operator",), operator="measure")
    for first, end in orderings(entries):
        direction = "descending" if first.high else "ascending"
        yield Phrase(first.start, end, Category.CUE, features=("reordered",), operator=direction)


def orderings(entries: Sequence[Phrase]) -> Iterator[tuple[Phrase, int]]:
    """ "Oldest to youngest", "high to low" and "oldest first": the first adjective, and where they end."""
    graded = [entry for entry in entries if entry.category in (Category.ADJECTIVE, Category.SUPERLATIVE)]
    for first in graded:
        for word in entries:
            if word.start == first.end and word.operator == "first":
                yield first, word.end
            elif word.start == first.end and word.operator == "range":
                yield from (
                    (first, last.end)
                    for last in graded
                    if 0 <= last.start - word.end <= 1 and last.high != first.high
                )
