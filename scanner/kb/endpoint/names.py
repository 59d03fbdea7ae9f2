"""The labels of an endpoint's entities, and the entities that go by a name."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from scanner.export.iris import entity_iri, identifier_of, rdf_class
from scanner.export.sparql_patterns import Lines, Patterns, braced, iri, select, string
from scanner.kb.backend import LocalBackend, Named
from scanner.kb.builder import Builder
from scanner.kb.denotation import Entity
from scanner.kb.endpoint.client import Client, Row
from scanner.kb.rdf.graph import BLANK, IRI, Graph, Term
from scanner.kb.rdf.labels import Labels, blank_identifier, labels_of
from scanner.kb.rdf.ontology import TYPE
from scanner.schema.rdf import ANY, RDFS
from scanner.schema.schema import Schema

MAX_NAME_WORDS = 6
"""The longest run of a question's words that is looked up on the server."""

_BATCH = 400
_SMALL_WORDS = frozenset(
    ["a", "an", "and", "at", "by", "de", "for", "in", "of", "on", "the", "to", "van", "von"]
)

Triple = tuple[Term, Term, Term]


def facts_of(client: Client, nodes: Iterable[str], predicates: Collection[str]) -> Iterator[Triple]:
    """The triples with one of these subjects and one of these predicates."""
    subjects = [iri(node) for node in nodes if entity_iri(identifier_of(node)) == node]
    for start in range(0, len(subjects), _BATCH):
        pattern = f"VALUES ?s {{ {' '.join(subjects[start : start + _BATCH])} }} {_any_of(predicates)}"
        yield from client.rows(["?s", "?p", "?o"], pattern)  # type: ignore[misc]


def _any_of(predicates: Iterable[str]) -> str:
    return f"VALUES ?p {{ {' '.join(map(iri, predicates))} }} ?s ?p ?o ."


class Labeller:
    def __init__(self, client: Client, schema: Schema) -> None:
        self.client, self.schema = client, schema
        self.rdf = replace(schema.rdf, labels=schema.rdf.labels or ((f"{RDFS}label",),))
        self.predicates = list(dict.fromkeys(part for parts in self.rdf.labels for part in parts))

    def rows(
        self, variables: Sequence[str], lines: Lines, entities: Sequence[str], as_text: Collection[str] = ()
    ) -> tuple[list[Row], dict[Term, Entity]]:
        """The rows of a pattern, and the entity for each term that the variables `entities` take."""
        extra: list[str] = []
        if self.schema.rdf.blank_labels:
            # A blank node means nothing outside its response, so its label has to come in the same one.
            lines = braced("", select(f"DISTINCT {' '.join(variables)}", lines))
            for variable in entities:
                itself, predicate, label = (f"{variable}_{part}" for part in ("node", "predicate", "label"))
                among = (
                    f"FILTER(isBlank({itself}) && {predicate} IN ({', '.join(map(iri, self.predicates))}))"
                )
                lines += [f"BIND(COALESCE({variable}, <urn:scanner:none>) AS {itself})"]
                lines += [f"OPTIONAL {{ {itself} {predicate} {label} {among} }}"]
                extra += [predicate, label]
        rows = self.client.rows([*variables, *extra], "\n".join(lines), as_text=as_text)
        places = [variables.index(variable) for variable in entities]
        nodes = dict.fromkeys(node for row in rows for place in places if (node := row[place]))
        triples = list(
            facts_of(self.client, [node.value for node in nodes if node.tag == IRI], self.predicates)
        )
        for at, place in zip(range(len(variables), len(variables) + len(extra), 2), places, strict=False):
            triples += [(row[place], row[at], row[at + 1]) for row in rows if row[at]]  # type: ignore[misc]
        return [row[: len(variables)] for row in rows], self.entities(nodes, triples)[0]

    def entities(
        self, nodes: Collection[Term], triples: Iterable[Triple]
    ) -> tuple[dict[Term, Entity], list[tuple[str, str]]]:
        """The entity of each node, and the other names of IRIs, given the triples that name them."""
        graph = Graph(triples)
        labels = Labels(graph, graph.pairs, self.rdf)
        chosen = {(graph.values[term], graph.is_blank[term]): label for term, label in labels.chosen.items()}
        found = {}
        for node in nodes:
            label = chosen.get((node.value, node.tag == BLANK), "")
            identifier = blank_identifier("", label) if node.tag == BLANK else identifier_of(node.value)
            found[node] = Entity(label or labels_of([identifier], self.schema.rdf)[0], identifier)
        return found, [(identifier_of(graph.values[term]), name) for term, name in labels.others]


class Directory:
    """All of an endpoint's names, fetched when the first is wanted."""

    def __init__(self, labeller: Labeller) -> None:
        self._labeller, self._lock = labeller, threading.Lock()
        self._fetched: LocalBackend | None = None

    def named(self, key: str) -> Sequence[Named]:
        return self._local().named(key)

    def identified(self, identifier: str) -> Named | None:
        return self._local().identified(identifier)

    def begins(self, words: str) -> bool:
        return self._local().begins(words)

    def keys(self) -> Iterable[str]:
        return self._local().keys()

    def _local(self) -> LocalBackend:
        with self._lock:
            self._fetched = self._fetched or self._fetch()
            return self._fetched

    def _fetch(self) -> LocalBackend:
        labeller, builder = self._labeller, Builder()
        client, schema = labeller.client, labeller.schema
        patterns = {name: Patterns(schema).members([name], "?s") for name in schema.classes}
        members = {
            name: [row[0] for row in client.rows(["?s"], "\n".join([*lines, "FILTER(isIRI(?s))"])) if row[0]]
            for name, lines in patterns.items()
        }
        triples = client.rows(["?s", "?p", "?o"], _any_of([*labeller.predicates, *schema.rdf.synonyms]))
        entities, others = labeller.entities({node for nodes in members.values() for node in nodes}, triples)  # type: ignore[arg-type]
        for name, nodes in members.items():
            found = [entities[node] for node in nodes]
            if schema.rdf.blank_labels:
                found += labeller.rows(["?s"], [*patterns[name], "FILTER(isBlank(?s))"], ["?s"])[1].values()
            numbers = builder.entities(entity.id for entity in found)
            builder.members(name, numbers)
            builder.labels(numbers, [entity.label for entity in found])
        for identifier, synonym in others:
            if (entity := builder.known(identifier)) is not None:
                builder.synonym(entity, synonym)
        return LocalBackend(*builder.build(builder.schema()))


class Lookup:
    """Names as the server's own index finds them: whole, and in the usual mixtures of capitals."""

    def __init__(self, labeller: Labeller) -> None:
        self._labeller, self._client, self._schema = labeller, labeller.client, labeller.schema
        self.named = lru_cache(maxsize=1 << 14)(self._named)

    def _named(self, key: str) -> Sequence[Named]:
        first, *rest = key.split(" ")
        headline = " ".join(
            [first.title(), *[word if word in _SMALL_WORDS else word.title() for word in rest]]
        )
        return self.labelled(key, key.title(), key.capitalize(), key.upper(), headline)

    def labelled(self, *spellings: str) -> Sequence[Named]:
        rdf = self._schema.rdf
        tags = ["", "^^xsd:string", f"@{rdf.language}" if rdf.language.replace("-", "").isalnum() else ""]
        texts = dict.fromkeys(string(text) + tag for text in spellings for tag in tags)
        pattern = f"VALUES ?o {{ {' '.join(texts)} }} {_any_of([*self._labeller.predicates, *rdf.synonyms])}"
        nodes = [row[0] for row in self._client.rows(["?s"], pattern) if row[0] and row[0].tag == IRI]
        return self._describe(sorted(nodes))

    def identified(self, identifier: str) -> Named | None:
        return next(iter(self._describe([Term(entity_iri(identifier), IRI)])), None)

    def begins(self, words: str) -> bool:
        return words.count(" ") < MAX_NAME_WORDS

    def keys(self) -> Iterable[str]:
        return ()

    def _describe(self, nodes: Sequence[Term]) -> Sequence[Named]:
        triples = list(
            facts_of(self._client, [node.value for node in nodes], [TYPE, *self._labeller.predicates])
        )
        found, facts = [], defaultdict(list)
        for subject, predicate, value in triples:
            facts[subject].append((predicate.value, value.value))
        for node, entity in self._labeller.entities(nodes, triples)[0].items():
            own = facts[node]
            types = {o for p, o in own if p == TYPE}.difference(self._schema.rdf.typeless or ())
            if classes := self._classes(node, types, labelled=any(p != TYPE for p, _ in own)):
                found.append(Named(entity.id, entity.label, None, classes))
        return found

    def _classes(self, node: Term, types: set[str], labelled: bool) -> tuple[str, ...]:
        entries = {name: rdf_class(self._schema, name) for name in self._schema.classes}
        if types:
            return tuple(name for name, entry in entries.items() if not types.isdisjoint(entry.iris))
        outgoing, incoming = (
            {name for row in self._client.rows(["?p"], pattern) if row[0] for name in (row[0].value, ANY)}
            for pattern in (f"{iri(node.value)} ?p ?o .", f"?s ?p {iri(node.value)} .")
        )
        return tuple(
            name
            for name, entry in entries.items()
            if (outgoing.intersection(entry.subjects_of) or incoming.intersection(entry.objects_of))
            and not (node.value in entry.excluded or (labelled and entry.unlabelled))
        )
