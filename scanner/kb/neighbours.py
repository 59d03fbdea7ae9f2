"""Which properties some things have, found without trying every property of the schema."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.export.iris import rdf_property
from scanner.funql.lowering import find_entities, lower
from scanner.funql.rows import VALUE
from scanner.funql.tree import Call, Form, call
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from scanner.kb.endpoint.backend import EndpointBackend

Positions = NDArray[np.int32]
Things = Form | Positions
"""A form, or the positions in a local store of the entities that it denotes."""

_NO_ENTITY = -1


class Branch(NamedTuple):
    step: str
    """A stored property with its direction, such as `author_2`."""
    things: Things | None
    """Where it leads, if that is to entities."""
    mediated: bool
    """Whether some of those are mediators."""
    named: bool
    """Whether some are not."""


class Neighbours:
    def __init__(self, kb: KnowledgeBase, backward: bool = True) -> None:
        """Without `backward`, relations are followed only from subject to object."""
        self.kb, self._backward = kb, backward
        self._stored = {name: entry for name, entry in kb.schema.properties.items() if not entry.define}
        self._mediators = [name for name, entry in kb.schema.classes.items() if entry.mediator]

    def branches(self, things: Things) -> list[Branch]:
        """The steps that lead somewhere from these things."""
        if isinstance(things, np.ndarray):
            return self._local(things)
        kind = lower(things, self.kb.language).kinds[0]
        if kind != "entity":
            steps = [f"{name}_2" for name, entry in self._stored.items() if entry.kind == kind]
        elif isinstance(self.kb.backend, LocalBackend):
            leaf = isinstance(things, Call) and self.kb.language.is_leaf(things)
            ids = find_entities(things, self.kb.language) if leaf else self.kb.query(things).ids  # type: ignore[arg-type]
            found = map(self.kb.backend.store.ids.find, ids)
            return self._local(np.array([at for at in found if at is not None], np.int32))
        else:
            steps = self._remote_steps(things, self.kb.backend)  # type: ignore[arg-type]
        steps = [step for step in steps if self._backward or step.endswith("_1")]
        return [branch for step in steps if (branch := self._tried(step, things))]

    def _tried(self, step: str, things: Form) -> Branch | None:
        reached = call(step, things)
        if not (total := self._count(reached)):
            return None
        if step.endswith("_1") and self._stored[step[:-2]].kind != "entity":
            return Branch(step, None, False, True)
        mediators = sum(self._count(call(name, reached)) for name in self._mediators)
        return Branch(step, reached, mediators > 0, mediators < total)

    def _count(self, form: Form) -> int:
        return self.kb.query(call("count", form)).answer[0]

    def _remote_steps(self, things: Form, backend: EndpointBackend) -> list[str]:
        from scanner.export.sparql import pattern_of

        pattern = "\n".join(pattern_of(lower(things, self.kb.language).plan, self.kb.schema))
        steps: set[str] = set()
        for backward, triple in enumerate((f"?{VALUE} ?step ?next", f"?next ?step ?{VALUE}")):
            if backward and not (self._backward or any(inverse for _, inverse in self._forward_iris())):
                continue
            for (iri,) in backend.client.rows(["?step"], f"{{ {pattern} }} {triple} ."):
                steps |= self._steps_of_iri.get((iri.value if iri else "", bool(backward)), set())
        return sorted(steps)

    def _forward_iris(self) -> list[tuple[str, bool]]:
        return [key for key, steps in self._steps_of_iri.items() if any(s.endswith("_1") for s in steps)]

    @cached_property
    def _steps_of_iri(self) -> dict[tuple[str, bool], set[str]]:
        steps: dict[tuple[str, bool], set[str]] = {}
        for name, entry in self._stored.items():
            rdf = rdf_property(self.kb.schema, name)
            for iri, inverse in [
                *((own, False) for own in (rdf.iri, *rdf.also)),
                *((other, True) for other in rdf.inverses),
            ]:
                steps.setdefault((iri, inverse), set()).add(f"{name}_1")
                if entry.kind == "entity":
                    steps.setdefault((iri, not inverse), set()).add(f"{name}_2")
        return steps

    def _local(self, entities: Positions) -> list[Branch]:
        names, starts, all_steps, all_targets, is_mediator = self._edges
        first, sizes = starts[entities], starts[entities + 1] - starts[entities]
        rows = np.repeat(first - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        if not len(rows):
            return []
        rows = rows[all_steps[rows].argsort(kind="stable")]
        steps, targets = all_steps[rows], all_targets[rows]
        cuts = np.flatnonzero(np.diff(steps, prepend=-1))
        mediators = np.add.reduceat(is_mediator[targets], cuts).tolist()
        bounds, branches = [*cuts.tolist(), len(rows)], []
        for step, start, end, count in zip(steps[cuts].tolist(), bounds, bounds[1:], mediators, strict=False):
            reached = None if targets[start] == _NO_ENTITY else targets[start:end]
            if reached is not None and len(entities) > 1 and len(reached) > 1:
                reached = np.unique(reached)
            branches.append(Branch(names[step], reached, count > 0, count < end - start))
        return branches

    @cached_property
    def _edges(self) -> tuple[list[str], NDArray[np.intp], Positions, Positions, Positions]:
        """The steps' names; each entity's first edge; each edge's step and target; 1 for each mediator."""
        assert isinstance(self.kb.backend, LocalBackend)
        store = self.kb.backend.store
        names, sources, targets = [], [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for name, entry in self._stored.items():
            relation = entry.kind == "entity"
            for side, index in enumerate(store.indexes[name][: 1 + (relation and self._backward)], start=1):
                names.append(f"{name}_{side}")
                sources.append(index.sources.astype(np.int32))
                reached = index.targets if relation else np.full(len(index.targets), _NO_ENTITY)
                targets.append(reached.astype(np.int32))
        steps = np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, sources[1:])))
        source = np.concatenate(sources)
        order = source.argsort(kind="stable")
        is_mediator = np.zeros(len(store.ids) + 1, np.int32)
        for name in self._mediators:
            is_mediator[store.members[name].astype(np.intp)] = 1
        starts = source[order].searchsorted(np.arange(len(store.ids) + 1))
        return names, starts, steps[order], np.concatenate(targets)[order], is_mediator
