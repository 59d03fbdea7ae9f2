"""The lexicon entries that are the same on every knowledge base: operators, adjectives, units and cues."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from scanner.funql.tree import Literal
from scanner.parsers.grammar import literals
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import PERIODS, Category, Phrase, Sense, Test
from scanner.parsers.grammar.wording import MAX_PHRASE, lemma

COMPARATORS = ("greater", "less", "at_least", "at_most", "equal", "contains", "starts_with", "ends_with")
AGGREGATORS = ("count", "amount", "share", "sum", "avg", "max", "min")
_IN_TIME = {"after": "greater", "before": "less", "since": "at_least", "until": "at_most"}
_BOUNDS = {
    "several": Test("greater", (Literal(1.0),)),
    "positive": Test("greater", (Literal(0.0),)),
    "negative": Test("less", (Literal(0.0),)),
}
_DEGREES = (Category.ADJECTIVE, Category.COMPARATIVE, Category.SUPERLATIVE)
_QUANTIFIERS = {
    "most": (Category.SUPERLATIVE, "most", True),
    "least": (Category.SUPERLATIVE, "most", False),
    "max": (Category.SUPERLATIVE, "extreme", True),
    "min": (Category.SUPERLATIVE, "extreme", False),
    "top": (Category.SUPERLATIVE, "top", True),
    "bottom": (Category.SUPERLATIVE, "top", False),
    "more": (Category.COMPARATIVE, "more", True),
    "fewer": (Category.COMPARATIVE, "more", False),
}


class Operators:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.wording = lexicon, lexicon.wording
        self.taught: dict[str, list[Phrase]] = {}
        """Entries from the user's lexicon."""
        schema = lexicon.schema
        self._shadowed = {*schema.classes, *schema.definitions, *schema.properties} - {"year"}
        """A knowledge base's own `month_of` stands in place of the operator."""
        self._entries = lru_cache(maxsize=1 << 14)(lambda key: tuple(self._find(key)))

    def phrases(self, words: Sequence[str]) -> Iterator[Phrase]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + MAX_PHRASE, len(words)) + 1):
                for entry in self._entries(" ".join(words[start:end])):
                    yield replace(entry, start=start, end=end)

    def _find(self, key: str) -> Iterator[Phrase]:
        wording, lexicon = self.wording, self.lexicon
        yield from self.taught.get(key, ())
        yield from (self._cue(cue, key) for cue in wording.cues.get(key, ()))
        for name in wording.operators.get(key, ()):
            yield from self.entries(name, key)
        if key in wording.numbers:
            yield literals.number(0, 0, float(wording.numbers[key]))
        if key in wording.repeats:
            times = literals.number(0, 0, float(wording.repeats[key]))
            yield replace(times, senses=lexicon.measured(("@count",), True))
        if days := wording.weekdays.get(key):
            tests = tuple(Test("is", (Literal(day),)) for day in days)
            if dated := tuple(replace(s, tests=tests) for s in self._referred_to("weekday", key)):
                yield Phrase(0, 0, Category.CONDITION, dated)
        if unit := wording.units.get(lemma(key)):
            yield Phrase(0, 0, Category.UNIT, unit=unit)
            steps = (step for step in lexicon.measures if step.entry.units and lexicon.unit_of(step) == unit)
            if measured := tuple(Sense(step.source, step, ("unit_word",)) for step in steps):
                yield Phrase(0, 0, Category.NOUN, measured, plural=True)
        yield from self._adjectives(key)

    def _cue(self, cue: str, key: str) -> Phrase:
        """Its features tell later steps which word it was, and what it costs to pass over an operator."""
        features = tuple(
            name for name in ("per", "listing", "but", "with") if lemma(key) in self.wording.lists[name]
        )
        names = self.wording.operators.get(key, ())
        if names and cue in ("sum", "", "in") and key not in ("from", "only", "just"):
            features += ("skip_operator",) + ("skip_comparator",) * ("greater" in names or "less" in names)
        return Phrase(0, 0, Category.CUE, features=features, operator=cue)

    def _adjectives(self, key: str) -> Iterator[Phrase]:
        """The schema's own senses of an adjective come before those of the tables."""
        graded: dict[tuple[int, bool], tuple[Sense, ...]] = defaultdict(tuple)
        for degree, high, sense in self.lexicon.adjectives.get(key, ()):
            graded[degree, high] += (sense,)
        for adjective in self.wording.adjectives.get(key, ()):
            side = next((s for s in graded if s[0] == adjective.degree), (adjective.degree, adjective.high))
            own = graded[side]
            for sense in self.lexicon.measured(adjective.nouns, adjective.high):
                if not any(other.step is sense.step and other.sorts == sense.sorts for other in own):
                    later = ("later_noun",) * 3 * any(other.sorts & sense.sorts for other in own)
                    graded[side] += (replace(sense, features=sense.features + later),)
        for (degree, high), found in graded.items():
            yield Phrase(0, 0, _DEGREES[degree], found, high=high)

    def entries(self, name: str, key: str = "") -> Iterator[Phrase]:
        """The entries for an operator of the language tables."""
        lexicon = self.lexicon
        literal_only = lemma(key) in self.wording.lists["before_values"]
        if name in _QUANTIFIERS:
            category, operator, high = _QUANTIFIERS[name]
            senses = (
                lexicon.measured(("rating", "score", "-rank", "points"), high) if operator == "top" else ()
            )
            yield Phrase(0, 0, category, senses, operator=operator, high=high)
        if name in COMPARATORS:
            yield Phrase(0, 0, Category.COMPARATOR, operator=name, literal_only=literal_only)
        elif name in _IN_TIME:
            yield Phrase(
                0,
                0,
                Category.COMPARATOR,
                lexicon.measured(("@time",), True),
                operator=_IN_TIME[name],
                literal_only=literal_only,
            )
        elif name in (*AGGREGATORS, "min max"):
            yield Phrase(
                0,
                0,
                Category.AGGREGATOR,
                operator=name,
                features=("skip_operator",) * (lemma(key) in self.wording.lists["loose_counts"]),
            )
        elif name == "depleted":
            stocks = (
                step for thing in lexicon.things for step in lexicon.measures_of(thing.sorts, "quantities")
            )
            none = (Test("at_most", (Literal(0.0),)),)
            if senses := tuple(Sense(step.source, step, ("hinted",), tests=none) for step in stocks):
                yield Phrase(0, 0, Category.CONDITION, senses)
        elif name in _BOUNDS:
            yield Phrase(0, 0, Category.BOUND, tests=(_BOUNDS[name],))
        elif name not in _QUANTIFIERS:
            yield Phrase(0, 0, Category.WORD, operator=name)
        if senses := self._referred_to(name, key):
            features = () if name in ("label", *PERIODS) else ("pronoun",)
            yield Phrase(0, 0, Category.NOUN, senses, features, name)
        if (period := name.removeprefix("each ")) != name:  # "Monthly sales", but not "annual salary".
            times = self._referred_to(period, key)
            if found := tuple(s for s in times if s.step and lexicon.is_log_time(s.step)):
                yield Phrase(0, 0, Category.NOUN, found, ("per",), "grouping")

    def _referred_to(self, name: str, key: str) -> tuple[Sense, ...]:
        """What a word such as "who" or "when" may ask for."""
        lexicon = self.lexicon
        match name:
            case "label":
                return lexicon.nameable(key)
            case "entity":
                return tuple(Sense(thing.sorts) for thing in lexicon.things)
            case "logged":
                return lexicon.things if len(lexicon.things) == 1 and lexicon.times else ()
            case "occasions":
                dated = (step.source for step in lexicon.times if step.kind == "date")
                return tuple(Sense(sorts, aggregates=("count",)) for sorts in dict.fromkeys(dated))
            case "person":
                people = lexicon.listed("people")
                classes = [sense.sorts for sense in people if sense.step is None]
                # Among people, "who" is one of them sooner than their coach.
                return tuple(
                    replace(s, features=(*s.features, "missing_generic"))
                    if s.step and s.sorts in classes
                    else s
                    for s in people
                )
            case "where":
                return lexicon.listed("places")
            case "when" | "date":
                return tuple(Sense(step.source, step, lexicon.lateness(step)) for step in lexicon.times)
            case _ if name in PERIODS and PERIODS[name] not in self._shadowed:
                return tuple(
                    Sense(
                        step.source,
                        lexicon.graph.computed(PERIODS[name], step) if step.kind == "date" else step,
                        ("missing_modifier", *lexicon.lateness(step)),
                    )
                    for step in lexicon.times
                    if step.kind == "date" or name == "year"
                )
        return ()
