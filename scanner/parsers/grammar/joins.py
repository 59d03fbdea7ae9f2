"""The schema as a graph, in which joins that a question leaves unstated are found."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial, reduce
from itertools import count
from typing import Any

from scanner.funql.tree import ALL, IT, Form, call
from scanner.funql.types import ENTITY, KIND_SORTS, Type
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.grammar.weights import DEFAULTS, Features
from scanner.parsers.grammar.wording import lemma
from scanner.schema.schema import Kind, Property
from scanner.text.english import words_of

MAX_JOINS = 5
_MAX_KINDS = 200
_MAX_SEARCHED = 40
_PATHS = 3
"""How many paths between two classes are kept."""


class Step:
    """A property followed one way. Its ends are sets of sorts; the end with literals has none."""

    def __init__(
        self, name: str, entry: Property, kind: Kind, ends: tuple[int, int], back: Step | None = None
    ) -> None:
        self.name, self.entry, self.kind = name, entry, kind
        self.source, self.target = ends
        self.inverse = back is not None
        self.back: Step = back or Step(name, entry, kind, (ends[1], ends[0]), self)
        self.operator = ""
        self.operands: tuple[Step, ...] = ()
        """If it is computed: from which attributes, by a FunQL `operator` or as the "gap" between them."""
        self.features: Features = ()
        """What it costs to take this step when no word asks for it."""
        self.is_named = False
        """Whether its name says how the ends are related, as "director" does and "person" does not."""

    @property
    def symbol(self) -> str:
        return f"{self.name}_{2 if self.inverse else 1}"

    def __repr__(self) -> str:
        return self.symbol


Path = tuple[Step, ...]


class Graph:
    """What it learns from the facts, it asks the knowledge base when first needed."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self.schema, self.sorts = kb, kb.schema, kb.language.sorts
        classes = self.schema.classes
        self.mediators = kb.language.sorts_of([name for name in classes if classes[name].mediator])
        self.nameless = kb.language.sorts_of([name for name in classes if classes[name].nameless])
        steps = [step for name in self.schema.properties for step in self._steps(name)]
        self.attributes = [step for step in steps if not step.target]
        self.relations = [step for step in steps if step.target]
        self._joins = [way for step in self.relations if not step.entry.define for way in (step, step.back)]
        self._price_joins()
        self._reachable = cache(self._search)
        self.paths = cache(self._paths)
        self.is_single = cache(self._is_single)
        self.span = cache(self._span)
        self.classes = cache(self._classes)
        self.is_category = cache(self._is_category)
        self.size = cache(self._size)
        self.is_total = cache(self._is_total)
        self.computed = cache(_computed)

    def everything(self, sorts: int) -> Form:
        return self.within(sorts, ALL)

    def within(self, sorts: int, form: Form) -> Form:
        return reduce(partial(call, "union"), (call(name, form) for name in self.classes(sorts)))

    def is_numbered(self, sorts: int) -> bool:
        """Whether these are rows that go only by their number, which tells a reader nothing."""
        tables = (t for t in self.schema.tables.values() if self.sorts.get(t.class_name) == sorts)
        return any(t.role == "class" and not (t.key or t.label or t.links or t.facts) for t in tables)

    def follow(self, step: Step, form: Form) -> Form:
        """Where a step leads from `form`."""
        if step.back.operands:
            return call("equal", self.follow(step.back, self.everything(step.target)), form)
        if step.operator == "gap":
            ends = [self.follow(operand, IT) for operand in step.operands]
            either = call("union", call("subtract", *ends), call("subtract", *reversed(ends)))
            return call("per", form, call("max", either))
        if step.operands:
            return call(step.operator, *(self.follow(operand, form) for operand in step.operands))
        result = call(step.symbol, form)
        if step.target and self._reach(step.symbol, step.source or KIND_SORTS[step.kind]) & ~step.target:
            return self.within(step.target, result)
        return result

    def holding(self, comparison: str, text: Form) -> list[Step]:
        """The attributes with a value that contains the text, or starts or ends with it."""
        steps = [step for step in self.attributes if step.kind == "text"][:_MAX_SEARCHED]
        found = (call(comparison, self.follow(step, self.everything(step.source)), text) for step in steps)
        return [
            s for s, form in zip(steps, found, strict=True) if self.kb.query(call("exists", form)).answer[0]
        ]

    def _reach(self, symbol: str, sorts: int) -> int:
        return self.kb.language.operator(symbol).signature.result([Type(sorts)]).values

    def _classes(self, sorts: int) -> tuple[str, ...]:
        """The fewest classes whose members are of these sorts."""
        within = self.kb.language.classes_of(sorts)
        general = [name for name in within if set(within).isdisjoint(self.schema.lineage(name)[1:])]
        around = (name for name, own in self.sorts.items() if own & sorts)
        return tuple(general or [min(around, key=lambda name: self.sorts[name].bit_count())])

    def _family(self, name: str) -> str:
        """A class's most general ancestor, short of one that takes in most of the schema."""
        limit = max(4, len(self.sorts) // 2)
        fitting = [c for c in self.schema.lineage(name) if self.sorts[c].bit_count() <= limit]
        return fitting[-1] if fitting else name

    def _steps(self, name: str) -> Iterator[Step]:
        """A step for each pair of families that the property links."""
        entry = self.schema.properties[name]
        ends: dict[tuple[str, str, Kind], tuple[int, int]] = {}
        for subject, target, kind in self._links(name, entry):
            key = (self._family(subject), target and self._family(target), kind)
            sources, targets = ends.get(key, (0, 0))
            ends[key] = (sources | self.sorts[subject], targets | self.sorts.get(target, 0))
        return (Step(name, entry, kind, pair) for (_, _, kind), pair in ends.items())

    def _links(self, name: str, entry: Property) -> Iterator[tuple[str, str, Kind]]:
        if not entry.define:
            yield from ((subject, target, entry.kind) for subject, target in entry.links)
            return
        for subject, sorts in self.sorts.items():
            reach = self._reach(f"{name}_1", sorts)
            if reach & ENTITY:
                yield from ((subject, target, "entity") for target in self._classes(reach))
            else:
                yield from ((subject, "", kind) for kind, bit in KIND_SORTS.items() if reach & bit)

    def _price_joins(self) -> None:
        """A link that is named after a role, as "capital" is, is seldom left unsaid if there is another."""
        pairs = {
            s: frozenset(self._family(self._classes(e)[0]) for e in (s.source, s.target))
            for s in self.relations
        }
        rivals = Counter(pairs.values())
        for step, families in pairs.items():
            nouns = {lemma(words_of(family)) for family in families}
            words = lemma(words_of(step.name)).removeprefix("ha ").removeprefix("is ").removesuffix(" of")
            plain = words in nouns or rivals[families] == 1 or len(step.entry.links) > 3
            for way in (step, step.back):
                way.is_named = words not in nouns and len(step.entry.links) <= 3
                way.features = ("join_mediator" if not way.target & ~self.mediators else "join",)
                way.features += (
                    ("join_self",) if step.source & step.target else () if plain else ("join_role",)
                )

    def _paths(self, source: int, target: int) -> list[Path]:
        """The cheapest paths between two sets of sorts, starting with the empty one if they meet."""
        found = [path for path in self._reachable(source) if path[-1].target & target][:_PATHS]
        return [(), *(path for path in found if self._is_direct(path))] if source & target else found

    def _is_direct(self, path: Path) -> bool:
        return len(path) == 1 or (len(path) == 2 and not path[0].target & ~self.mediators)

    def _search(self, source: int) -> list[Path]:
        order = count()
        queue: list[tuple[float, int, Path, int]] = [(0.0, next(order), (), 0)]
        visits: Counter[int] = Counter()
        found = []
        while queue:
            cost, _, path, passed = heapq.heappop(queue)
            here = path[-1].target if path else source
            if path:
                visits[here] += 1
                if visits[here] > _PATHS:
                    continue
                found.append(path)
            if len(path) == MAX_JOINS or (path and here & source):
                continue
            for step in self._joins:
                if step.source & here and not step.target & passed and not (path and step is path[-1].back):
                    price = sum(
                        DEFAULTS[name] for name in join_features(path[-1] if path else None, step, here)
                    )
                    heapq.heappush(queue, (cost - price, next(order), (*path, step), passed | step.target))
        return found

    def _is_single(self, step: Step) -> bool:
        """Whether the step leads from each thing to one thing at most."""
        if step.source:
            most = self._over("max", step)
            return not most or most[0] <= 1
        # No value is shared if there are as many values as facts. An endpoint is slow to join on values.
        values = self.follow(step.back, self.everything(step.target))
        return sum(self._over("sum", step.back)) == self.kb.query(call("count", values)).answer[0]

    def _over(self, aggregate: str, step: Step) -> list[Any]:
        """An aggregate of how many things the step leads to from each."""
        counts = call("per", self.everything(step.source), call("count", self.follow(step, IT)))
        return self.kb.query(call(aggregate, counts)).answer

    def _is_category(self, sorts: int) -> bool:
        """Whether these things only serve to sort others into kinds, as genres do."""
        own = [
            s for s in self.attributes if s.source & sorts and s.entry.role == "value" and s.kind != "text"
        ]
        return not own and self.size(sorts) <= _MAX_KINDS

    def _is_total(self, step: Step) -> bool:
        """Whether everything has a value of this attribute."""
        having = call("having", self.everything(step.source), self.follow(step, IT))
        return self.kb.query(call("count", having)).answer[0] == self.size(step.source)

    def _size(self, sorts: int) -> int:
        return self.kb.query(call("count", self.everything(sorts))).answer[0]

    def _span(self, step: Step) -> tuple[float, float]:
        """The least and greatest value of a numeric attribute; of a date, the years."""
        values = self.follow(step, self.everything(step.source))
        values = call("year", values) if step.kind == "date" else values
        ends = [value for end in ("min", "max") for value in self.kb.query(call(end, values)).answer]
        return (ends[0], ends[1]) if ends else (0.0, 0.0)


def _computed(operator: str, *operands: Step) -> Step:
    """An attribute that is worked out from others, as the month of a date is. It goes by the first's name."""
    first = operands[0]
    kind: Kind = "text" if operator.endswith("_of") else "number"
    step = Step(first.name, first.entry, kind, (first.source & operands[-1].source, 0))
    step.operator, step.operands = operator, operands
    return step


def join_features(before: Step | None, step: Step, sorts: int) -> Features:
    """The cost of an unstated step from things of `sorts`, which were reached by `before`."""
    features = step.features
    if before is not None and before.source and step.inverse and not before.inverse:
        features += ("join_fork",)  # Up to something shared and down again: a weak tie.
    return (*features, "join_subclass") if sorts & ~step.source else features
