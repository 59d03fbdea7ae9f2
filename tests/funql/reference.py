"""FunQL as docs/funql.md words it, on Python sets: one loop for each `it`, no plans and no arrays.

It shares nothing with the lowering, which every engine runs and which they therefore cannot check.
"""

import math
import operator
from datetime import datetime, timedelta
from functools import reduce
from itertools import product
from typing import NamedTuple

from scanner.funql.lowering import find_entities
from scanner.funql.reader import parse
from scanner.funql.tree import PARAMETER, Literal, substitute
from scanner.schema.schema import LABEL
from scanner.text.numbers import read_date

TESTS = {
    "greater": operator.gt,
    "less": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
    "equal": operator.eq,
    "contains": lambda a, b: b.lower() in a.lower(),
    "starts_with": lambda a, b: a.lower().startswith(b.lower()),
    "ends_with": lambda a, b: a.lower().endswith(b.lower()),
}
ARITHMETIC = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "percent_of": lambda part, whole: 100 * part / whole,
    "days_between": lambda start, end: float((day_of(end) - day_of(start)).days),
}


class WrongKind(Exception):
    pass


class Denotation(NamedTuple):
    kind: str
    rows: set
    """(key, value, place in the order); the key and the place may be None."""
    key_kind: str | None = None
    about: object = None
    candidates: set | None = None
    measured: frozenset = frozenset()

    @property
    def values(self):
        return {value for _, value, _ in self.rows}

    @property
    def pairs(self):
        return {(key, value) for key, value, _ in self.rows}

    def where(self, keep):
        candidates = None if self.candidates is None else set(filter(keep, self.candidates))
        rows = {row for row in self.rows if keep(row[1])}
        return self._replace(rows=rows, candidates=candidates, measured=frozenset())

    def chosen(self, rows):
        rows = {(None, key if self.key_kind else value, place) for key, value, place in rows}
        return Denotation(self.key_kind or self.kind, rows)


def plain(kind, values):
    return Denotation(kind, {(None, value, None) for value in values})


def year_of(seconds):
    return float(day_of(seconds).year)


def day_of(seconds):
    return (datetime(1970, 1, 1) + timedelta(seconds=seconds)).date()


CONVERSIONS = {
    "year": (year_of, "number"),
    "quarter_of": (lambda at: f"{day_of(at).year:04}-Q{math.ceil(day_of(at).month / 3)}", "text"),
    "month_of": (lambda at: day_of(at).isoformat()[:7], "text"),
    "day_of": (lambda at: day_of(at).isoformat(), "text"),
    "weekday_of": (lambda at: day_of(at).strftime("%A"), "text"),
    "not": (operator.not_, "boolean"),
}


class Reference:
    def __init__(self, kb):
        self.language, self.schema, store = kb.language, kb.schema, kb.backend.store
        read = {"entity": lambda c: store.ids[int(c)], "text": lambda c: store.texts[int(c)], "boolean": bool}
        self.members = {name: set(store.ids.take(cells)) for name, cells in store.members.items()}
        kinds = {name: entry.kind for name, entry in self.schema.properties.items() if not entry.define}
        self.facts = {}
        for name, kind in (kinds | {LABEL: "text"}).items():
            subjects, objects = store.indexes[name][0]
            values = map(read.get(kind, float), objects)
            self.facts[name] = kind, set(zip(store.ids.take(subjects), values, strict=True))

    def answer(self, form):
        """For each row of the answer, its place in the order, or None."""
        while getattr(form, "name", "") == "answer":
            form = form.args[0]
        if getattr(form, "name", "") == "row":
            found = [(row, None) for row in self.cells(form.args, None)]
        elif getattr(form, "name", "") == "columns":
            items = self.of(form.args[0], None)
            found = [
                (row, place)
                for _, item, place in items.rows
                for row in self.cells(form.args[1:], plain(items.kind, [item]))
            ]
        elif getattr(form, "name", "") == "per_pair":
            items, groups = self.of(form.args[0], None), {}
            for item in items.values:
                for pair in product(
                    *(self.of(side, plain(items.kind, [item])).values for side in form.args[1:3])
                ):
                    groups.setdefault(pair, []).append(item)
            found = [
                (pair + row, None)
                for pair, members in groups.items()
                for row in self.cells(form.args[3:], plain(items.kind, members))
            ]
        else:
            found = [((value,), place) for _, value, place in self.of(form, None).rows]
        places = {}
        for row, place in sorted(found, key=lambda pair: pair[1] or ()):
            if any(cell is not None for cell in row):
                places.setdefault(row, place)
        return places

    def cells(self, forms, it):
        return product(*(self.of(form, it).values or [None] for form in forms))

    def of(self, form, it):
        if isinstance(form, Literal):
            return plain("text" if isinstance(form.value, str) else "number", [form.value])
        name, args = form.name, form.args
        if name in self.language.constructors or name == "entity":
            return plain("entity", find_entities(form, self.language))
        if name == "date":
            return plain("date", [read_date(args[0].value)])
        if not args:
            everything = plain("entity", set().union(*self.members.values()))
            return {"it": it, "all": everything}.get(name) or plain("boolean", [name == "true"])
        if name in self.language.definitions:
            return self.defined(self.language.definitions[name].define, args[0], it)
        first = self.of(args[0], it)
        if name in self.members:
            return first.where(self.members[name].__contains__)
        if name == "per":
            return self.per(first, args[1])._replace(about=args[0])
        if name == "having":
            return first.where(lambda item: self.holds(args[1], plain(first.kind, [item])))
        if name.startswith("then_"):
            ranked = rank(name.removeprefix("then_"), self.per(plain(first.kind, first.values), args[1]))
            places = {value: place for _, value, place in ranked.rows}
            rows = {(key, value, (place or ()) + places[value]) for key, value, place in first.rows}
            return Denotation(first.kind, rows, first.key_kind, first.about)
        if name == "label" or name not in GENERAL:
            return self.step(name, first)._replace(about=args[0])
        return GENERAL[name](name, first, *(self.of(argument, it) for argument in args[1:]))

    def defined(self, bodies, argument, it):
        *earlier, last = [bodies] if isinstance(bodies, str) else bodies
        for body in earlier:
            try:
                return self.of(substitute(parse(body), PARAMETER, argument), it)
            except WrongKind:
                continue
        return self.of(substitute(parse(last), PARAMETER, argument), it)

    def holds(self, form, it):
        result = self.of(form, it)
        return True in result.values if result.kind == "boolean" else bool(result.rows)

    def per(self, items, body):
        rows = {
            (item, value, place)
            for _, item, place in items.rows
            for value in self.of(body, plain(items.kind, [item])).values
        }
        return Denotation(self.of(body, plain(items.kind, [])).kind, rows, items.kind, measured=items.values)

    def step(self, name, source):
        prop = LABEL if name == "label" else name if name in self.schema.properties else name[:-2]
        if prop not in self.facts:
            entry = self.schema.properties[prop]
            subjects = set().union(*(self.members[c] for c in entry.domain or self.members))
            computed = self.per(plain("entity", subjects), parse(entry.define))
            self.facts[prop] = computed.kind, computed.pairs
        (kind, pairs), takes = self.facts[prop], "entity"
        if name == f"{prop}_2":
            kind, takes, pairs = "entity", kind, {(b, a) for a, b in pairs}
        if source.kind != takes:
            raise WrongKind
        rows = {(a, b, place) for _, value, place in source.rows for a, b in pairs if a == value}
        candidates = self.at_end(name, 1) if kind == "entity" else None
        measured = set() if name == "label" else source.values & self.at_end(name, 0)
        return Denotation(kind, rows, takes, candidates=candidates, measured=measured)

    def at_end(self, name, end):
        sorts = [link[end] for link in self.language.operator(name).signature.links]
        return set().union(
            *(self.members[c] for c in self.language.classes_of(reduce(operator.or_, sorts, 0)))
        )


def combine(name, first, second):
    if name != "union":
        return first.where(lambda value: (value in second.values) == (name == "intersection"))
    if first.key_kind != second.key_kind:
        return plain(first.kind, first.values | second.values)
    rows = {(key, value, None) for key, value in first.pairs | second.pairs}
    return Denotation(first.kind, rows, first.key_kind, first.about if first.about == second.about else None)


def aggregate(name, source):
    if name in ("min", "max"):
        return plain(source.kind, sorted(source.values, reverse=name == "max")[:1])
    if name == "exists":
        return plain("boolean", [bool(source.rows)])
    if name == "count":
        return plain("number", [float(len(source.values))])
    numbers = [value for _, value in source.pairs]
    total = math.fsum(numbers)
    return plain("number", [total] if name == "sum" else [total / len(numbers)] if numbers else [])


def tally(name, source):
    keys = source.values if source.candidates is None else source.candidates
    rows = {(key, float(sum(value == key for _, value in source.pairs)), None) for key in keys}
    return Denotation("number", rows, source.kind)


def rank(name, source, limit=None):
    descending = name in ("largest_one", "top", "descending")
    ladder = sorted(source.values, reverse=descending)
    places = {}
    for key, value in source.pairs:
        item = key if source.key_kind else value
        places[item] = min(places.get(item, math.inf), ladder.index(value))
    if name in ("ascending", "descending"):
        places = dict.fromkeys(source.measured, len(ladder)) | places
    limits = [1] if name.endswith("_one") else [math.inf] if limit is None else limit.values
    rows = {
        (None, item, None if name.endswith("_one") else (place,))
        for item, place in places.items()
        if any(sum(rival < place for rival in places.values()) < most for most in limits)
    }
    return Denotation(source.key_kind or source.kind, rows)


def partners(first, key, second):
    same = first.about is not None and first.about == second.about
    return {(other, value) for other, value in second.pairs if not same or other == key}


def compare(name, source, *bounds):
    def passes(test, key, value, bound):
        value = year_of(value) if (source.kind, bound.kind) == ("date", "number") else value
        return any(TESTS[test](value, other) for _, other in partners(source, key, bound))

    tests = {"between": ["at_least", "at_most"], "unequal": ["equal"]}.get(name, [name])
    return source.chosen(
        (key, value, place)
        for key, value, place in source.rows
        if all(passes(test, key, value, bound) for test, bound in zip(tests, bounds, strict=True))
        != (name == "unequal")
    )


def calculate(name, first, second):
    rows = {
        (key if first.key_kind else other_key, ARITHMETIC[name](value, other), place)
        for key, value, place in first.rows
        for other_key, other in partners(first, key, second)
        if other or name not in ("divide", "percent_of")
    }
    keyed = first if first.key_kind else second
    return Denotation("number", rows, keyed.key_kind, keyed.about, measured=keyed.measured)


def convert(name, source):
    function, kind = CONVERSIONS[name]
    return source._replace(
        kind=kind,
        rows={(key, function(value), place) for key, value, place in source.rows},
    )


GENERAL = {
    "answer": lambda name, source: source,
    "tally": tally,
    **dict.fromkeys(["intersection", "exclude", "union"], combine),
    **dict.fromkeys(["count", "exists", "sum", "avg", "min", "max"], aggregate),
    **dict.fromkeys(["largest_one", "smallest_one", "top", "bottom", "descending", "ascending"], rank),
    **dict.fromkeys([*TESTS, "between", "unequal"], compare),
    **dict.fromkeys(ARITHMETIC, calculate),
    **dict.fromkeys(CONVERSIONS, convert),
}
