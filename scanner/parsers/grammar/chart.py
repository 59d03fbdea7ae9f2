"""Builds phrases bottom up, by rules that join two neighbours across a gap of cues."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Gap, Phrase
from scanner.parsers.grammar.weights import Features, Weights

MAX_SPAN = 24
"""The most tokens in a phrase. Longer stretches are put together by the search."""
_KEPT = 3
"""How many phrases of one category are kept over the same words."""
_SENSES = 8

Build = Callable[..., Iterable[Phrase]]


class Rule(Struct, frozen=True):
    build: Build
    gap: frozenset[str]
    """The cues that may stand between the two parts."""
    features: Features


class Grammar:
    """A rule's function gets the lexicon and its parts, and for two parts the gap between them."""

    def __init__(self) -> None:
        self.rules: dict[tuple[Category, ...], list[Rule]] = defaultdict(list)

    def rule(
        self, *parts: Category | tuple[Category, ...], gap: str = "", cost: str = ""
    ) -> Callable[[Build], Build]:
        def register(build: Build) -> Build:
            for categories in product(*(part if isinstance(part, tuple) else (part,) for part in parts)):
                self.rules[categories].append(Rule(build, frozenset(gap.split()), tuple(cost.split())))
            return build

        return register

    def __or__(self, other: Grammar) -> Grammar:
        both = Grammar()
        for key, rules in (*self.rules.items(), *other.rules.items()):
            both.rules[key] += rules
        return both


class Chart:
    def __init__(
        self,
        grammar: Grammar,
        lexicon: Lexicon,
        weights: Weights,
        entries: Iterable[Phrase],
        gaps: list[list[Gap]],
    ) -> None:
        self._rules, self._lexicon, self._weights = grammar.rules, lexicon, weights
        self.scores: dict[Phrase, float] = {}
        """For each phrase, its score with its best sense."""
        self.ending: list[list[Phrase]] = [[] for _ in gaps]
        self._before: list[list[Gap]] = [[] for _ in gaps]
        for gap in (gap for found in gaps for gap in found):
            self._before[gap.end].append(gap)
        cells: dict[int, dict[int, list[Phrase]]] = defaultdict(lambda: defaultdict(list))
        entries = list(entries)
        self._mentioned = _mentioned(entries)
        for entry in entries:
            if entry.category is not Category.CUE or entry.operator == "not":
                cells[entry.end][entry.start].append(self._with_context(entry))
        for end in range(1, len(gaps)):
            pending = cells[end]
            while pending:
                for right in self._closed(pending.pop(max(pending))):
                    self.ending[end].append(right)
                    for phrase in self._joined(right):
                        pending[phrase.start].append(phrase)

    def _with_context(self, entry: Phrase) -> Phrase:
        """Senses about a class that nothing else in the question is about are less likely."""
        if len(entry.senses) < 2:
            return entry
        others = 0
        for (start, end), sorts in self._mentioned.items():
            others |= sorts if end <= entry.start or start >= entry.end else 0
        if not any(sense.sorts & others for sense in entry.senses):
            return entry
        senses = (
            s
            if s.sorts & others or (s.name and s.step is None and not s.aggregates)
            else replace(s, features=(*s.features, "unmentioned"))
            for s in entry.senses
        )
        return replace(entry, senses=tuple(senses))

    def _closed(self, phrases: list[Phrase]) -> list[Phrase]:
        """The best phrases over one run of words, with what rules of one part make of them."""
        kept = self._best(phrases)
        for phrase in kept:
            for rule in self._rules.get((phrase.category,), ()):
                kept += self._best(
                    [_made(made, rule, (phrase,), None) for made in rule.build(self._lexicon, phrase)]
                )
        return kept

    def _best(self, phrases: list[Phrase]) -> list[Phrase]:
        score, groups = self._weights.score, defaultdict(list)
        for phrase in phrases:
            if len(phrase.senses) > 1:
                ranked = sorted(phrase.senses, key=lambda sense: -score(sense.features))
                phrase = replace(
                    phrase, senses=tuple(ranked[: _SENSES * (1 if phrase.senses[0].step else 3)])
                )
            nested = sum(self._score(part) for part in _nested(phrase))
            self.scores[phrase] = (
                score(phrase.features + (phrase.senses[0].features if phrase.senses else ())) + nested
            )
            groups[phrase.category, phrase.operator].append(phrase)
        return [
            p
            for group in groups.values()
            for p in sorted(group, key=self.scores.__getitem__, reverse=True)[:_KEPT]
        ]

    def _score(self, phrase: Phrase) -> float:
        return self.scores.get(phrase) or self._weights.score(phrase.features + phrase.senses[0].features)

    def _joined(self, right: Phrase) -> Iterator[Phrase]:
        for gap in self._before[right.start]:
            for left in self.ending[gap.start]:
                for rule in self._rules.get((left.category, right.category), ()):
                    if gap.cues <= rule.gap | _harmless(gap, rule) and right.end - left.start <= MAX_SPAN:
                        built = filter(_is_shallow, rule.build(self._lexicon, left, right, gap))
                        yield from (_made(made, rule, (left, right), gap) for made in built)


def _harmless(gap: Gap, rule: Rule) -> frozenset[str]:
    """A word with several readings need only have one that the rule allows."""
    if not gap.parts or not rule.gap:
        return frozenset()
    return frozenset(cue for cue, other in _TWINS if other in rule.gap and other in gap.cues)


_TWINS = (
    ("all", "the"),
    ("possessive", "be"),
    ("be", "possessive"),
    ("ask", "named"),
    ("in", "each"),
    ("of", "each"),
    ("who", "that"),
)


def _is_shallow(phrase: Phrase) -> bool:
    """The search tries every sense of an owner with every sense of its own, so a chain has two at most."""
    return not (phrase.owner and phrase.owner.owner and phrase.owner.owner.owner)


def _nested(phrase: Phrase) -> tuple[Phrase, ...]:
    return (phrase.owner, *phrase.modifiers) if phrase.owner else phrase.modifiers


def _made(phrase: Phrase, rule: Rule, parts: tuple[Phrase, ...], gap: Gap | None) -> Phrase:
    """A rule's result, over the words of its parts and with their costs."""
    nested = _nested(phrase)
    features = rule.features + (gap.features if gap else ())
    inside = {(part.start, part.end) for part in nested}
    features += tuple(
        name for part in parts if (part.start, part.end) not in inside for name in part.features
    )
    limit = max(gap.limit if gap else 0, *(part.limit for part in parts))
    parts += gap.parts if gap else ()
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    return replace(phrase, start=start, end=end, features=features, limit=limit, parts=parts)


def _mentioned(entries: Iterable[Phrase]) -> dict[tuple[int, int], int]:
    """The classes that each run of words is clearly about."""
    mentioned: dict[tuple[int, int], int] = defaultdict(int)
    for entry in entries:
        if entry.category in (Category.NOUN, Category.VERB, Category.CONDITION) and not entry.features:
            clear = [
                sense for sense in entry.senses if len(sense.features) == 1 or "synonym" in sense.features
            ]
            named = [sense for sense in clear if sense.name]
            for sense in named or (clear if len(clear) <= 2 else ()):
                mentioned[entry.start, entry.end] |= sense.sorts | (sense.step.target if sense.step else 0)
    return mentioned
