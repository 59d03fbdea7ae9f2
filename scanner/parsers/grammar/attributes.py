"""What the names and values of attributes tell: which are times, which add up, and in what units."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property

from scanner.kb.tabular.vocabulary import Splitter, spelled_out
from scanner.parsers.grammar.joins import Graph, Step
from scanner.parsers.grammar.morphology import is_participle
from scanner.parsers.grammar.phrases import Sense
from scanner.parsers.grammar.weights import Features
from scanner.parsers.grammar.wording import Unit, lemma, wording
from scanner.text.numbers import SCALES
from scanner.text.tokens import name_key

_YEARS = (1400, 2100)
_MAX_YEARS = 3
_MAX_FRACTION = 1.5


class Attributes:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.schema, self.wording = graph, graph.schema, wording()
        self.measures = [
            s for s in graph.attributes if s.kind in ("number", "date") and s.entry.role != "key"
        ]
        self._split = Splitter(self.schema.classes, self.schema.properties)
        self.unit_of = cache(self._unit_of)
        self.words_of = cache(self._words_of)
        self.is_additive = cache(self._is_additive)
        self.nouns_of = cache(self._nouns_of)

    def _spelled_out(self, noun: str) -> str:
        """ "Fname" is "first name", and "dept no" is "department number"."""
        return " ".join(spelled_out(self._split(noun)))

    def _nouns_of(self, sorts: int) -> frozenset[str]:
        """The lemmas in the names of these classes and of their ancestors."""
        names = (parent for name in self.graph.classes(sorts) for parent in self.schema.lineage(name))
        nouns = (noun for name in names for noun in self.schema.classes[name].nouns(name))
        return frozenset(word for noun in nouns for word in lemma(name_key(noun)).split())

    def keys_of(self, sorts: int) -> list[Sense]:
        """The numbers by which members of a class go, as in "invoice 5"."""
        numbers = (s for s in self.graph.attributes if s.kind == "number" and s.source & sorts)
        keys = (
            s for s in numbers if s.entry.role == "key" or self.words_of(s)[-1] in self.wording.lists["keys"]
        )
        return [Sense(step.source, step) for step in keys if self.graph.is_single(step.back)][:1]

    def _unit_of(self, step: Step) -> Unit | None:
        """The unit that the schema gives an attribute, or that its name has."""
        names = [lemma(name_key(unit)) for unit in step.entry.units if "/" not in unit]
        words = self.words_of(step)
        names.append(" ".join(words[-2:]))
        names += [word for word in words if "per" not in words and (len(word) > 3 or word == words[-1])]
        return next(filter(None, map(self.wording.units.get, names)), None)

    def scale_of(self, step: Step) -> float:
        """The million of "budget in millions"."""
        return next((SCALES[word] for word in self.words_of(step) if word in SCALES), 1.0)

    def _words_of(self, step: Step) -> list[str]:
        return lemma(name_key(self._spelled_out(step.entry.nouns(step.name)[0]))).split() or [""]

    @cached_property
    def things(self) -> tuple[Sense, ...]:
        return tuple(Sense(sorts, name=name) for name, sorts in self.graph.sorts.items())

    @cached_property
    def times(self) -> list[Step]:
        """The dates, and the numbers that are years."""
        return [step for step in self.measures if step.kind == "date" or self._is_year(step)]

    @cached_property
    def years(self) -> range:
        """The years of the dates; none if they are too many to list in a form."""
        ends = [end for step in self.measures if step.kind == "date" for end in self.graph.span(step) if end]
        years = range(int(min(ends, default=1)), int(max(ends, default=0)) + 1)
        return years if len(years) <= _MAX_YEARS else range(0)

    def _is_year(self, step: Step) -> bool:
        low, high = self.graph.span(step)
        noun = name_key(step.entry.nouns(step.name)[0])
        named = not self.wording.lists["times"].isdisjoint(self.words_of(step)) or is_participle(noun)
        return _YEARS[0] <= high <= _YEARS[1] and (named or low >= 1800)

    def is_plain_time(self, step: Step) -> bool:
        """Whether a date is just that, and not of some one event such as a birth."""
        plain = self.wording.lists["generic"] | self.nouns_of(step.source)
        return step not in self.times or plain.issuperset(self.words_of(step))

    def _is_additive(self, step: Step) -> bool:
        """Whether an attribute's values add up: amounts do, prices do not, and the costs in a log do."""
        if step.operands:
            return step.operator in ("multiply", "add", "subtract") and any(
                map(self.is_additive, step.operands)
            )
        words, lists = set(self.words_of(step)), self.wording.lists
        if step.kind != "number" or step.entry.role == "key" or words & lists["rates"]:
            return False
        if words & lists["prices"] and "total" not in words:
            is_log = any(
                t.source & step.source and t.kind == "date" and self.is_plain_time(t) for t in self.times
            )
            return is_log and words.isdisjoint(("unit", lemma("price")))
        return any(words & lists[kind] for kind in ("additive", "quantities", "cumulative"))

    def is_fraction(self, step: Step) -> bool:
        """Whether 30% is stored as 0.3, as a spreadsheet stores it."""
        low, high = self.graph.span(step)
        return self.unit_of(step) is None and max(-low, high) <= _MAX_FRACTION

    def measures_of(self, sorts: int, kind: str) -> list[Step]:
        """The additive numbers of a class that are named by a word of a list."""
        own = (step for step in self.measures if step.source & sorts and self.is_additive(step))
        return [step for step in own if not self.wording.lists[kind].isdisjoint(self.words_of(step))]

    def lateness(self, step: Step) -> Features:
        """Of several dates, a question that names none most likely means the first."""
        earlier = self.times[: self.times.index(step)]
        return ("later_noun",) * any(other.source == step.source for other in earlier)

    def is_log_time(self, step: Step) -> bool:
        """Whether a time is that of an event, and not the beginning of a thing that lasts."""
        return self.wording.lists["lifetimes"].isdisjoint(self.words_of(step))

    def row_nouns(self) -> Iterator[tuple[str, Features]]:
        """What else the rows of a lone sheet are called, going by its columns."""
        lists, steps, own = self.wording.lists, self.graph.attributes, self.nouns_of(self.things[0].sorts)
        pairs = {step: self.words_of(step) for step in steps if len(self.words_of(step)) == 2}
        for step, (first, last) in pairs.items():
            is_name = step.entry.role != "value" and (last == lemma("name") or last in lists["keys"])
            is_own = is_name and (
                step.entry.role == "label" or self.graph.is_single(step.back)
            )  # "Ticket id".
            is_shared = step.kind == "date" and sum(first == other for other, _ in pairs.values()) > 1
            if (is_own or is_shared) and first not in own | lists["generic"] | lists["name_parts"]:
                yield self._spelled_out(step.entry.nouns(step.name)[0]).split()[0], ()
        for step in (step for step in steps if step.entry.role == "label" and len(self.words_of(step)) == 1):
            if self.words_of(step)[0] not in own | lists["generic"] | {
                lemma("title")
            } and self.graph.is_single(step.back):
                yield step.entry.nouns(step.name)[0], ("missing_generic",)  # "Task 12".
        if all(lemma(noun) not in own for nouns, _ in self.wording.rows for noun in nouns):
            words = {word for step in steps for word in self.words_of(step)}
            firsts = {self.words_of(step)[0] for step in steps}
            fitting = (noun for nouns, signs in self.wording.rows if signs & words for noun in nouns)
            yield from ((noun, ("synonym",)) for noun in fitting if lemma(noun) not in firsts)
