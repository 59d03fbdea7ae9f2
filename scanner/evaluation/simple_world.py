"""Executes Overnight's forms as SEMPRE's SimpleWorld does, to score them and for nothing else.

Its semantics is not Scanner's: terms denote lists, a number's unit is part of its identity, a time
compares by its hour alone, and a sum counts equal values once.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from scanner.notations import NotationError, Tree, children
from scanner.notations.lambda_dcs import ALL, REVERSED, VALUES

Value = Any
"""An entity's name, True, ("number", amount, unit), ("date", year, month, day) or ("time", hour, minute)."""

_TOLERANCE = 0.001
"""The reference answers have averages rounded to this."""
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_BEST = {"max": max, "min": min}


def value_of(cell: Any) -> Value:
    """A value of the facts or of a reference answer, from its JSON."""
    return tuple(cell) if isinstance(cell, list) else cell


def same_denotation(first: Iterable[Value], second: Iterable[Value]) -> bool:
    """Order does not matter, and duplicates do."""
    match list(first), list(second):
        case [("number", ours, unit)], [("number", theirs, other)]:
            return unit == other and abs(ours - theirs) < _TOLERANCE
        case ours, theirs:
            return Counter(ours) == Counter(theirs)


class SimpleWorld:
    def __init__(self, facts: Iterable[Sequence[Any]]) -> None:
        self._objects: dict[str, dict[Value, list[Value]]] = defaultdict(lambda: defaultdict(list))
        for subject, name, other in facts:
            self._objects[name][subject].append(value_of(other))
            self._objects[REVERSED + name][value_of(other)].append(subject)

    def denotation(self, tree: Tree) -> list[Value]:
        """For a tree that `lambda_dcs.write` accepts. Raises `NotationError` if it has no meaning here."""
        name, args = tree.name, children(tree)
        if not args:
            return self._leaf(name)
        if name == "domain":
            kinds = dict.fromkeys(str(subject).rpartition(".")[0] for subject in self._property(args[0].name))
            return [entity for kind in kinds for entity in self._leaf(ALL + kind)]
        items = self.denotation(args[0])
        if name == "concat":
            return items + self.denotation(args[1])
        if name == "count":
            return [("number", len(items), "count")]
        if name in ("sum", "avg"):
            if not items or any(_kind(item) != "number" for item in items):
                raise NotationError(f"{name} needs numbers")
            total = sum(item[1] for item in items)
            return [("number", total / (len(items) if name == "avg" else 1), items[0][2])]
        objects = self._property(args[1].name)
        rows = [(item, objects.get(item, [])) for item in items]
        if name == "get":
            return list(dict.fromkeys(value for _, values in rows for value in values))
        return self._chosen(name, rows, [self.denotation(argument) for argument in args[2:]])

    def _chosen(
        self, name: str, rows: list[tuple[Value, list[Value]]], sets: list[list[Value]]
    ) -> list[Value]:
        if name == "filter":
            return [item for item, values in rows if True in values]
        if name in ("filter=", "filter!="):
            return [item for item, values in rows if set(values).isdisjoint(sets[0]) == ("!" in name)]
        if name.startswith("filter"):
            sign = name.removeprefix("filter")
            holds, bounds = _COMPARISONS[sign], list(map(_degree, sets[0]))
            return [
                item for item, values in rows if any(holds(_degree(v), b) for v in values for b in bounds)
            ]
        if name.startswith("arg"):
            mode = name.removeprefix("arg")
            scores = [(item, _BEST[mode](map(_degree, values))) for item, values in rows if values]
        else:
            mode, within = name.removeprefix("count").removesuffix("_in"), name.endswith("_in")
            scores = [(item, sum(not within or v in sets[-1] for v in values)) for item, values in rows]
        if mode in _BEST:
            best = _BEST[mode]((score for _, score in scores), default=None)
            return [item for item, score in scores if score == best]
        if len(sets[0]) != 1:
            raise NotationError("a count is compared with one number")
        return [item for item, score in scores if _COMPARISONS[mode](score, _degree(sets[0][0]))]

    def _property(self, name: str) -> dict[Value, list[Value]]:
        if name not in self._objects:
            raise NotationError(f"there is no property {name}")
        return self._objects[name]

    def _leaf(self, name: str) -> list[Value]:
        if name.startswith(ALL):
            return list(dict.fromkeys(self._objects[REVERSED + "type"].get(name.removeprefix(ALL), ())))
        kind, *parts = name.split(":")
        if kind not in VALUES:
            return [name]
        try:
            if kind == "number":
                return [(kind, float(parts[0]), parts[1] if parts[1:] else "count")]
            return [(kind, *map(int, parts))]
        except (ValueError, IndexError):
            raise NotationError(f"{name} is no {kind}") from None


def _kind(value: Value) -> str:
    return value[0] if isinstance(value, tuple) else ""


def _degree(value: Value) -> float:
    match value:
        case ("number" | "time", amount, _):
            return amount
        case ("date", year, month, day):
            return 10_000 * max(year, 0) + 100 * max(month, 0) + max(day, 0)
    raise NotationError(f"{value} cannot be compared")
