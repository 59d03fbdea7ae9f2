"""Answers a query that the server cannot, from the few classes and properties that it reads."""

from collections.abc import Callable, Sequence
from typing import Any

from scanner.export.iris import entity_iri
from scanner.export.sparql import pattern_of
from scanner.funql import core
from scanner.kb.builder import Builder
from scanner.kb.denotation import Column
from scanner.kb.endpoint.names import Labeller, facts_of
from scanner.kb.evaluator import Evaluator
from scanner.kb.rdf.graph import IRI, Term
from scanner.schema.schema import LABEL, Kind

MAX_FACTS = 100_000
_FETCHED = "@fetched"
"""The class of every entity, so that the builder puts none in a class of the schema's."""


def run_here(query: core.Query, labeller: Labeller, read: Callable[[Kind, Term], Any]) -> list[Column] | None:
    """None if it reads too many facts, or a blank node, which means nothing outside its response."""
    parts, schema = core.nodes(query.plan), labeller.schema
    stored = {
        part.property: part.kind for part in parts if isinstance(part, core.Facts) and part.view is None
    }
    classes = {name for part in parts if isinstance(part, core.Members) for name in part.classes}
    if stored.pop(LABEL, None):
        classes = set(schema.classes)
    leaves: list[core.Members | core.Facts] = [core.Members((name,), "s") for name in sorted(classes)]
    leaves += [core.Facts(name, kind, "s", "o") for name, kind in stored.items()]

    constants = [part for part in parts if isinstance(part, core.Values) and part.kind == "entity"]
    identifiers = {str(item) for part in constants for item in part.items}
    nodes = {Term(entity_iri(identifier), IRI) for identifier in identifiers}
    tables: list[Sequence[Any]] = []
    room = MAX_FACTS
    for leaf in leaves:
        kinds = {f"?{column}": kind for column, kind in core.columns(leaf).items()}
        numbers = [variable for variable, kind in kinds.items() if kind == "number"]
        rows = labeller.client.rows(list(kinds), "\n".join(pattern_of(leaf, schema)), room + 1, numbers)
        if (room := room - len(rows)) < 0:
            return None
        tables.append(rows := [row for row in rows if None not in row])
        places = [at for at, kind in enumerate(kinds.values()) if kind == "entity"]
        nodes.update(node for row in rows for at in places if (node := row[at]))
    if any(node.tag != IRI for node in nodes) or any(name.startswith("_:") for name in identifiers):
        return None

    builder = Builder()
    names = facts_of(labeller.client, sorted(node.value for node in nodes), labeller.predicates)
    entities = labeller.entities(nodes, names)[0]
    numbered = {node: builder.entity(entity.id) for node, entity in entities.items()}
    builder.members(_FETCHED, list(numbered.values()))
    builder.labels(list(numbered.values()), [entity.label for entity in entities.values()])
    for leaf, table in zip(leaves, tables, strict=True):
        subjects = [numbered[row[0]] for row in table]
        if isinstance(leaf, core.Members):
            builder.members(leaf.classes[0], subjects)
        else:
            values = [
                numbered[value] if leaf.kind == "entity" else read(leaf.kind, value) for _, value in table
            ]
            builder.facts(leaf.property, subjects, leaf.kind, values)
    return Evaluator(builder.build(builder.schema())[1]).run(query)
