"""Which predicates name entities, and the label that each entity gets from them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote

import numpy as np
from msgspec.structs import replace

from scanner.export.iris import identifier_of
from scanner.kb.builder import Builder
from scanner.kb.numbering import Mask, Numbers, distinct
from scanner.kb.rdf.graph import NO_PAIRS, Graph, Pairs, local_name
from scanner.kb.rdf.ontology import SKOS, Ontology
from scanner.kb.tabular.vocabulary import abbreviates
from scanner.schema.rdf import RDFS, RdfSchema, rewritten
from scanner.text.english import words_of

ONLY_NAMES = {f"{RDFS}label", *[f"{SKOS}{name}Label" for name in ("pref", "alt", "hidden")]}
"""Predicates that are not attributes as well."""

_NAMES = ("pref label", "label", "name", "full name", "display name", "preferred name", "official name")
_TITLES = ("title", "headline")
_FIRST, _LAST = re.compile("(first|given|fore|f) ?name"), re.compile("(last|family|sur|l) ?name")
_SYNONYM = re.compile(
    "(alt|alternate|alternative|hidden|short|common|other|legal) (label|name|title)|alias|nick(name)?|acronym"
    "|(exact |related )?synonym|also known as"
)


def find_labels(ontology: Ontology, stated: RdfSchema) -> RdfSchema:
    """`stated`, with the predicates of labels and synonyms where it gives none."""
    graph = ontology.graph
    textual = {
        iri: words_of(re.sub(r".*\.(?=name$)", "", local_name(iri))).removeprefix("has ")
        for iri, pairs in ontology.data.items()
        if graph.is_literal[pairs.objects].any()
    }
    labels: list[tuple[str, ...]] = [(f"{RDFS}label",)]
    by_use = sorted(textual, key=lambda iri: -len(ontology.data[iri].subjects))
    labels += [(iri,) for iri in ontology.sources(f"{RDFS}label")[0]]
    labels += [(iri,) for words in _NAMES for iri in by_use if textual[iri] == words]
    labels += [(iri,) for iri in by_use if _names_its_class(iri, textual[iri], ontology)]
    firsts, lasts = ([iri for iri in by_use if part.fullmatch(textual[iri])] for part in (_FIRST, _LAST))
    labels += [
        (a, b) for a in firsts for b in lasts if np.isin(ontology.data[a][0], ontology.data[b][0]).any()
    ]
    for iri in by_use:
        objects = ontology.data[iri].objects
        if textual[iri] in _TITLES and 2 * len(distinct([objects])) > len(objects):
            labels.append((iri,))
    labels += [(iri,) for iri in (*lasts, *firsts)]
    found = replace(
        stated,
        labels=tuple(dict.fromkeys([*stated.labels, *labels[: 1 if stated.labels else None]])),
        synonyms=stated.synonyms or tuple(iri for iri in by_use if _SYNONYM.fullmatch(textual[iri])),
    )
    named = [ontology.data.get(parts[0], NO_PAIRS).subjects for parts in found.labels]
    return replace(found, blank_labels=any(graph.is_blank[subjects].any() for subjects in named))


def _names_its_class(iri: str, words: str, ontology: Ontology) -> bool:
    """Whether this is like the `movieTitle` of a movie, and unlike the `companyName` of an employee."""
    owner, _, last = words.rpartition(" ")
    if last not in ("name", "title", "label") or not owner:
        return False
    types = ontology.types
    classes = distinct([types.objects[np.isin(types.subjects, ontology.data[iri].subjects)]])
    iris = [*ontology.graph.texts(classes), *ontology.domains.get(iri, ())]
    nouns = [f" {words_of(local_name(each))}" for each in iris]
    return any(
        noun.endswith(f" {owner}") or owner == noun[1:2] or abbreviates(owner, noun.rpartition(" ")[2])
        for noun in nouns
    )


class Labels:
    """The labels that a graph states, by term."""

    def __init__(self, graph: Graph, data: Mapping[str, Pairs], rdf: RdfSchema) -> None:
        self.graph, self.data, self.rdf = graph, data, rdf
        self.chosen: dict[int, str] = {}
        """The best label of each term that has one: in the right language, then by predicate, then first."""
        self.others: list[tuple[int, str]] = []
        for preferred in (True, False):
            for parts in rdf.labels:
                # A first or last name alone stands for those who lack the other, and for nobody else.
                partial = len(parts) == 1 and any(parts[0] in other for other in rdf.labels if len(other) > 1)
                self._add(self._names(parts, preferred), keep_others=not partial)
        self.others += [
            name
            for iri in rdf.synonyms
            for preferred in (True, False)
            for name in self._names((iri,), preferred)
        ]
        self.labelled: Mask = graph.mask(np.fromiter(self.chosen, np.intp))

    def _add(self, names: Iterator[tuple[int, str]], keep_others: bool) -> None:
        best: dict[int, str] = {}
        others = []
        for term, name in names:
            if term in self.chosen:
                others.append((term, name))
            elif (rival := best.setdefault(term, name)) is not name:
                best[term] = min(name, rival)
                others.append((term, max(name, rival)))
        self.chosen |= best
        self.others += others if keep_others else []

    def _names(self, parts: Sequence[str], preferred: bool) -> Iterator[tuple[int, str]]:
        graph, pairs = self.graph, self.data.get(parts[0], NO_PAIRS)
        pairs = pairs.where(graph.is_literal[pairs.objects])
        pairs = pairs.where(graph.in_language(pairs.objects, self.rdf.language) == preferred)
        names = filter(
            lambda pair: pair[1], zip(pairs.subjects.tolist(), graph.texts(pairs.objects), strict=True)
        )
        if len(parts) == 1:
            return names
        rest: dict[int, list[str]] = {}
        for term, name in self._names(parts[1:], preferred):
            rest.setdefault(term, []).append(name)
        return ((term, f"{name} {end}") for term, name in names for end in rest.get(term, ()))

    def add_entities(self, terms: Numbers, builder: Builder) -> Numbers:
        """Add these terms as entities, with their names. Gives the entity of each term of the graph."""
        graph, chosen = self.graph, self.chosen
        identifiers = list(map(identifier_of, graph.texts(terms)))
        places = np.flatnonzero(graph.is_blank[terms])
        for number, (place, term) in enumerate(zip(places.tolist(), terms[places].tolist(), strict=True), 1):
            identifiers[place] = blank_identifier(number, chosen.get(term, ""))
        entities = np.full(len(graph.values), -1)
        entities[terms] = builder.entities(identifiers)
        labelled = terms[self.labelled[terms]]
        builder.labels(entities[labelled], [chosen[term] for term in labelled.tolist()])
        others = [(entity, name) for term, name in self.others if (entity := entities[term]) >= 0]
        builder.synonyms([entity for entity, _ in others], [name for _, name in others])
        bare = np.flatnonzero(~self.labelled[terms])
        builder.labels(
            entities[terms[bare]], labels_of([identifiers[place] for place in bare.tolist()], self.rdf)
        )
        return entities

    def with_style(self, terms: Numbers) -> RdfSchema:
        """Where no IRI parts its words by underscores, capitals do."""
        bare = self.graph.texts(terms[~self.labelled[terms] & ~self.graph.is_blank[terms]][:10_000])
        used = rewritten(bare, (*RdfSchema().from_iri, "camel_case"))[1]
        if self.rdf.from_iri == RdfSchema().from_iri and "camel_case" in used and "underscores" not in used:
            self.rdf = replace(self.rdf, from_iri=("local_name", "camel_case"))
        return self.rdf


def blank_identifier(number: int | str, label: str) -> str:
    """A blank node's identifier holds its label, since that is all that a SPARQL query can find it by."""
    return f"_:b{number}/{label}" if label else f"_:b{number}"


def labels_of(identifiers: Sequence[str], rdf: RdfSchema) -> list[str]:
    """Labels for entities that have none."""
    labels = iter(rewritten([each for each in identifiers if not each.startswith("_:")], rdf.from_iri)[0])
    return [each if each.startswith("_:") else unquote(next(labels)) for each in identifiers]
