"""Runs forms on our evaluator and on another engine, and collects where they differ."""

import math
import pkgutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from importlib import import_module
from typing import Any, NamedTuple, Self

from experiments.agreement import engines
from experiments.agreement.sample import sample_kb
from scanner.funql import core
from scanner.funql.core import Query
from scanner.funql.lowering import lower
from scanner.funql.tree import Form
from scanner.kb.denotation import Entity
from scanner.kb.knowledge_base import KnowledgeBase

Row = tuple[Any, ...]
"""A cell is an entity's identifier, a number, seconds since 1970, text, a truth value or None."""


class Unavailable(Exception):
    """The engine's program is not installed, or it cannot hold this kind of knowledge base."""


class Engine(ExitStack):
    """Holds a copy of a knowledge base. It is a context manager: register what must be closed on it."""

    tolerance = 1e-9

    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__()
        self.kb = kb

    @classmethod
    def on_sample(cls) -> Self:
        """The engine on `sample.TABLES`. One that needs them in a format of its own overrides this."""
        return cls(sample_kb())

    def run(self, query: Query) -> Iterable[Row]:
        """Export the query, and give the rows that the engine finds, in its order."""
        raise NotImplementedError


class Disagreement(NamedTuple):
    form: Form
    ours: list[Row]
    theirs: list[Row] | str

    def __str__(self) -> str:
        return f"{self.form}\n  ours:   {str(self.ours)[:400]}\n  theirs: {str(self.theirs)[:400]}"


def engine_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(engines.__path__)]


def engine_class(name: str) -> type[Engine]:
    module = import_module(f"{engines.__name__}.{name}")
    own = [item for item in vars(module).values() if getattr(item, "__module__", "") == module.__name__]
    return [item for item in own if isinstance(item, type) and issubclass(item, Engine)][-1]


def our_rows(kb: KnowledgeBase, query: Query) -> list[Row]:
    rows = zip(*kb.backend.run(query), strict=True)
    return _filled(tuple(cell.id if isinstance(cell, Entity) else cell for cell in row) for row in rows)


def disagreements(engine: Engine, forms: Iterable[Form]) -> list[Disagreement]:
    """The forms on which the engine fails or differs, shortest first."""
    found = []
    for form in forms:
        query = lower(form, engine.kb.language)
        ours = our_rows(engine.kb, query)
        try:
            theirs = _filled(engine.run(query))
        except Exception as problem:
            found.append(Disagreement(form, ours, f"{type(problem).__name__}: {problem}"))
            continue
        agreed = same_rows(ours, theirs, engine.tolerance)
        if not (agreed and (not query.order or _in_order(engine, query, theirs))):
            found.append(Disagreement(form, ours, theirs))
    return sorted(found, key=lambda item: len(str(item.form)))


def same_rows(ours: Sequence[Row], theirs: Sequence[Row], tolerance: float = 1e-9) -> bool:
    """Whether these are the same rows, each as many times, in any order."""
    if len(ours) != len(theirs):
        return False
    unmatched = list(set(theirs) - set(ours))
    for row in set(ours) - set(theirs):
        partner = next((other for other in unmatched if _close(row, other, tolerance)), None)
        if partner is None:
            return False
        unmatched.remove(partner)
    return not unmatched


def _filled(rows: Iterable[Row]) -> list[Row]:
    """A row with nothing in it is not shown to users, so engines may keep or drop it."""
    return [tuple(row) for row in rows if any(cell is not None for cell in row)]


def _close(ours: Row, theirs: Row, tolerance: float) -> bool:
    return all(
        a == b
        or (isinstance(a, float) and isinstance(b, int | float) and math.isclose(a, b, rel_tol=tolerance))
        for a, b in zip(ours, theirs, strict=True)
    )


def _in_order(engine: Engine, query: Query, theirs: list[Row]) -> bool:
    """Rows that tie may come in any order, so compare what they are ordered by."""
    keys, width, kinds = tuple(dict(query.order)), len(query.outputs), core.columns(query.plan)
    keyed = Query(
        query.plan, query.outputs + keys, (*query.kinds, *(kinds[key] for key in keys)), query.order
    )
    places: dict[Row, int] = {}
    ranks: dict[Row, int] = {}
    for row in our_rows(engine.kb, keyed):
        ranks.setdefault(row[:width], places.setdefault(row[width:], len(places)))
    found = [ranks[row] for row in theirs if row in ranks]
    return found == sorted(found)
