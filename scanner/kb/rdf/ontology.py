"""Parts a graph into data and ontology, and reads what the ontology says."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from scanner.kb.numbering import Mask, Numbers, distinct
from scanner.kb.rdf.graph import NO_TERMS, Graph, Pairs
from scanner.schema.rdf import OWL, RDF, RDFS

TYPE = f"{RDF}type"
SKOS = "http://www.w3.org/2004/02/skos/core#"

_OF_INDIVIDUALS = {f"{OWL}{name}" for name in ("NamedIndividual", "Thing")} | {f"{RDFS}Resource"}
_OF_INDIVIDUALS |= {f"{RDF}{name}" for name in ("Statement", "List", "Bag", "Seq", "Alt")}
_HEADERS = {f"{OWL}Ontology", "http://rdfs.org/ns/void#Dataset"}
META: tuple[str, ...] = (RDF, RDFS, OWL, "http://www.w3.org/ns/shacl#", "http://www.w3.org/2003/11/swrl#")
# What a server says about itself.
META += ("http://www.openlinksw.com/", "http://www.w3.org/ns/sparql-service-description#")
_DATA_PREDICATES = {f"{RDFS}{name}" for name in ("label", "comment", "seeAlso", "member")}
_DATA_PREDICATES |= {f"{OWL}sameAs"}
_ABOUT_TERMS = [f"{RDFS}{name}" for name in ("subClassOf", "subPropertyOf", "domain", "range")]
_ABOUT_TERMS += [f"{OWL}{name}" for name in ("equivalentClass", "equivalentProperty", "inverseOf")]


def is_data_predicate(iri: str) -> bool:
    return iri != TYPE and (iri.startswith(RDF) or iri in _DATA_PREDICATES or not iri.startswith(META))


def closure(start: str, edges: Mapping[str, Sequence[str]]) -> list[str]:
    """`start`, then all that it leads to."""
    found = [start]
    seen = {start}
    for node in found:
        new = [target for target in dict.fromkeys(edges.get(node, ())) if target not in seen]
        seen.update(new)
        found += new
    return found


def edges(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for source, target in pairs:
        found[source].append(target)
    return dict(found)


class Ontology:
    def __init__(self, graph: Graph, language: str) -> None:
        self.graph, self.language = graph, language
        types = graph[TYPE]
        classes = distinct([types.objects])
        ordinary = graph.mask(
            classes[[self._is_class(term) for term in classes.tolist()]] if len(classes) else NO_TERMS
        )
        typed = types.where(ordinary[types.objects])
        self.vocabulary = self._vocabulary(types.where(~ordinary[types.objects]), typed)
        """Which terms are the ontology's, and so not entities."""
        self.types = typed.where(~self.vocabulary[typed.subjects])
        typeless = distinct([types.objects[~ordinary[types.objects] & ~self.vocabulary[types.subjects]]])
        self.typeless = tuple(sorted(graph.texts(typeless[graph.tags[typeless] == 0])))
        self.declared = graph.mask(types.subjects[~np.isin(types.objects, typeless)])
        """Which terms have a type that says something."""
        self.data: dict[str, Pairs] = {}
        """The triples about entities, but for their types."""
        for iri, pairs in graph.pairs.items():
            if is_data_predicate(iri) and len((kept := pairs.where(~self.vocabulary[pairs.subjects]))[0]):
                self.data[iri] = kept
        self.domains, self.ranges = (edges(graph.links(f"{RDFS}{name}")) for name in ("domain", "range"))
        self.subclasses = self._hierarchy("subClassOf", "equivalentClass")
        """Pairs of a class and one that it is a kind of."""
        self._subproperties = edges((b, a) for a, b in self._hierarchy("subPropertyOf", "equivalentProperty"))
        inverses = graph.links(f"{OWL}inverseOf")
        symmetric = [(a, a) for a, kind in self._meta_types() if kind == f"{OWL}SymmetricProperty"]
        self._inverses = edges([*inverses, *[(b, a) for a, b in inverses], *symmetric])
        self._words = self._labels(graph.mask(classes, np.fromiter(graph.predicates.values(), np.intp)))

    def predicates(self) -> list[str]:
        """Those that have facts, and those that such facts imply."""
        implied = [iri for iri in (*self._subproperties, *self._inverses) if any(self.sources(iri))]
        return sorted(filter(is_data_predicate, {*self.data, *implied}))

    def sources(self, iri: str) -> tuple[list[str], list[str]]:
        """The predicates whose facts are this one's as they stand, and those whose facts are if reversed."""
        forward = closure(iri, self._subproperties)
        inverses = [inverse for each in forward for inverse in self._inverses.get(each, ())]
        backward = dict.fromkeys(
            each for inverse in inverses for each in closure(inverse, self._subproperties)
        )
        return [each for each in forward if each in self.data], [
            each for each in backward if each in self.data
        ]

    def words(self, iri: str) -> list[str]:
        """The ontology's labels for a class or property."""
        return self._words.get(iri, [])

    def _is_class(self, term: int) -> bool:
        return self.graph.tags[term] == 0 and not self.graph.values[term].startswith(META)

    def _hierarchy(self, below: str, same: str) -> list[tuple[str, str]]:
        equal = self.graph.links(f"{OWL}{same}")
        pairs = [*self.graph.links(f"{RDFS}{below}"), *equal, *[(b, a) for a, b in equal]]
        return [(a, b) for a, b in pairs if a != b and not a.startswith(META) and is_data_predicate(b)]

    def _meta_types(self) -> list[tuple[str, str]]:
        types = self.graph[TYPE]
        types = types.where(self.vocabulary[types.subjects])
        return list(zip(self.graph.texts(types.subjects), self.graph.texts(types.objects), strict=True))

    def _labels(self, used: Mask) -> dict[str, list[str]]:
        graph = self.graph
        found: list[tuple[bool, bool, str, str]] = []
        for iri in (f"{RDFS}label", f"{SKOS}prefLabel", f"{SKOS}altLabel"):
            pairs = graph[iri]
            pairs = pairs.where((used | self.vocabulary)[pairs.subjects] & graph.is_literal[pairs.objects])
            foreign = (~graph.in_language(pairs.objects, self.language)).tolist()
            alternative = [iri.endswith("altLabel")] * len(foreign)
            found += zip(
                foreign, alternative, graph.texts(pairs.objects), graph.texts(pairs.subjects), strict=True
            )
        return edges((iri, label) for _, _, label, iri in sorted(found))

    def _vocabulary(self, meta: Pairs, typed: Pairs) -> Mask:
        graph, all_types = self.graph, self.graph[TYPE]

        def typed_as(pairs: Pairs, wanted: set[str]) -> Mask:
            terms = [term for term in distinct([pairs.objects]).tolist() if graph.values[term] in wanted]
            return np.isin(pairs.objects, terms)

        declared = ~typed_as(meta, _OF_INDIVIDUALS) & (graph.tags[meta.objects] == 0)
        terms = graph.mask(
            meta.subjects[declared],
            all_types.objects,
            np.fromiter(graph.predicates.values(), np.intp),
            *[side for iri in _ABOUT_TERMS for side in graph[iri]],
        )
        headers = graph.mask(all_types.subjects[typed_as(all_types, _HEADERS)])
        has_class = graph.mask(typed.subjects)
        terms = terms & ~has_class | headers
        self._add_blank_nodes(terms, has_class)
        # An ontology's authors are not data, unless the data mentions them or has others of their class.
        terms |= graph.mask(*[pairs.objects[headers[pairs.subjects]] for pairs in graph.pairs.values()])
        in_use = graph.mask(typed.objects[~terms[typed.subjects]])
        terms[typed.subjects[in_use[typed.objects]]] = False
        data = [pairs for iri, pairs in graph.pairs.items() if is_data_predicate(iri)]
        while len(mentioned := distinct(p.objects[~terms[p.subjects] & terms[p.objects]] for p in data)):
            terms[mentioned] = False
        return terms & ~graph.is_literal

    def _add_blank_nodes(self, terms: Mask, has_class: Mask) -> None:
        """Restrictions and lists belong to the ontology that they hang from."""
        graph = self.graph
        if not (terms.any() and graph.is_blank.any()):
            return
        loose = graph.is_blank & ~has_class
        inner = Pairs.distinct(pairs.where(loose[pairs.objects]) for pairs in graph.pairs.values())
        reached: Numbers = inner.objects[terms[inner.subjects]]
        while len(reached := distinct([reached[~terms[reached]]])):
            terms[reached] = True
            starts, ends = (inner.subjects.searchsorted(reached, side) for side in ("left", "right"))
            reached = np.concatenate([inner.objects[a:b] for a, b in zip(starts, ends, strict=True)])
