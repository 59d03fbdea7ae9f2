"""Classes: those that the graph states, and others for the entities that it gives no type."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from scanner.kb.builder import UNCLASSIFIED
from scanner.kb.numbering import Mask, Numbers, distinct
from scanner.kb.rdf.graph import NO_TERMS, Pairs
from scanner.kb.rdf.labels import Labels, labels_of
from scanner.kb.rdf.ontology import META, Ontology, closure, edges
from scanner.kb.rdf.properties import Found
from scanner.kb.rdf.wording import noun_for_objects, wording
from scanner.schema.naming import Names
from scanner.schema.rdf import ANY, XSD, RdfClass
from scanner.schema.schema import Class
from scanner.text.english import words_of

MAX_ROLES = 400
"""With more roles than this, untyped entities are not sorted into classes by the roles that they play."""


class Role(NamedTuple):
    """The untyped subjects or objects of a predicate, and their share of all that stand there."""

    iri: str
    is_object: bool
    terms: Numbers
    share: float


class ClassFinder:
    def __init__(
        self,
        ontology: Ontology,
        labels: Labels,
        properties: Sequence[Found],
        names: Names,
        stated: Mapping[str, Class],
    ) -> None:
        self.ontology, self.graph, self.labels, self.names = ontology, ontology.graph, labels, names
        self.classes: dict[str, Class] = {}
        self.members: dict[str, Numbers] = {}
        self._renamed = {c.rdf.iris[0]: name for name, c in stated.items() if c.rdf and c.rdf.iris}
        names.take(classes=self._renamed.values())
        entries = [(found.entry.rdf, found.entry.kind) for found in properties]
        related = {iri for rdf, kind in entries if rdf and kind == "entity" for iri in (rdf.iri, *rdf.also)}
        roles = list(self._roles(related))
        self._add_stated(roles)
        covered = self.graph.mask(*self.members.values())
        roles = [role for role in roles if not covered[role.terms].all()]
        if len(roles) > MAX_ROLES:
            self._add_catch_all(roles, related)
        else:
            self._add_by_role(roles)
        self._mark_mediators(properties)

    def _roles(self, related: set[str]) -> Iterator[Role]:
        graph = self.graph
        typed = graph.mask(self.ontology.types.subjects)
        for iri, pairs in self.ontology.data.items():
            for is_object, side in enumerate(pairs if iri in related else pairs[:1]):
                side = side[~graph.is_literal[side]]
                if len(terms := distinct([side[~typed[side]]])):
                    yield Role(iri, bool(is_object), terms, float(np.mean(~typed[side])))

    def _add_stated(self, roles: Sequence[Role]) -> None:
        """The types, their superclasses, and the domains and ranges of what has no type."""
        ontology, graph = self.ontology, self.graph
        types = Pairs.distinct([Pairs(ontology.types.objects, ontology.types.subjects)])
        starts = np.flatnonzero(np.diff(types.subjects, prepend=-1))
        direct = dict(
            zip(graph.texts(types.subjects[starts]), np.split(types.objects, starts[1:]), strict=False)
        )
        upward = edges(ontology.subclasses)
        inhabited = {above for iri in direct for above in closure(iri, upward)}
        implied = defaultdict(list)
        for role in roles:
            for iri in (ontology.ranges if role.is_object else ontology.domains).get(role.iri, ())[:1]:
                # A few links that lead nowhere do not add members to a class that has its own.
                dangling = role.is_object and role.share < 0.5 and iri in inhabited
                if not (dangling or iri.startswith((*META, XSD))):
                    implied[iri].append(role)

        above = {iri: closure(iri, upward) for iri in {*direct, *implied}}
        above |= {iri: closure(iri, upward) for lineage in list(above.values()) for iri in lineage}
        below = edges((upper, iri) for iri in sorted(above) for upper in above[iri])
        # Classes that are kinds of each other are one class, named after the most used.
        head = {
            iri: min(set(above[iri]) & set(below[iri]), key=lambda c: (-len(direct.get(c, ())), c))
            for iri in above
        }
        heads = sorted(set(head.values()), key=lambda iri: (-len(direct.get(iri, ())), iri))
        words = {iri: wording(iri, ontology.words(iri)) for iri in heads}
        named = {iri: self._renamed.get(iri) or self.names.of_class(words[iri].identifier) for iri in heads}
        for iri, name in named.items():
            iris = tuple(dict.fromkeys([iri, *[lower for lower in below[iri] if lower in direct]]))
            own_roles = [role for lower in below[iri] for role in implied.get(lower, ())]
            uppers = [upper for same in below[iri] if head[same] == iri for upper in upward.get(same, ())]
            parents = tuple(dict.fromkeys(named[head[upper]] for upper in uppers if head[upper] != iri))
            members = [direct.get(lower, NO_TERMS) for lower in iris]
            self._add(name, Class(words=words[iri].nouns, parents=parents), own_roles, iris, members)
        self._add_parents_by_inclusion()

    def _add_parents_by_inclusion(self) -> None:
        """Where every actor is also typed as a person, an actor is a kind of person."""
        order = sorted(self.members, key=lambda name: -len(self.members[name]))
        firsts = self.graph.mask(*[self.members[name][:1] for name in order])
        parents = {name: entry.parents for name, entry in self.classes.items()}
        holders: defaultdict[int, list[str]] = defaultdict(list)
        for name in order:
            members = self.members[name]
            for other in reversed(holders[members[0]]):
                related = other in closure(name, parents) or name in closure(other, parents)
                if not related and np.isin(members, self.members[other]).all():
                    parents[name] += (other,)
                    self.classes[name] = replace(self.classes[name], parents=parents[name])
            for term in members[firsts[members]].tolist():
                holders[term].append(name)

    def _add_by_role(self, roles: Sequence[Role]) -> None:
        """Roles that share their players make a class, if some property's name says what they are."""
        cluster_of = np.full(len(self.graph.values), -1)
        clusters: list[list[Role]] = []
        naming = {iri for parts in self.labels.rdf.labels for iri in parts} | set(self.labels.rdf.synonyms)
        # Everything has a name, so having one says nothing of what a thing is.
        rest = [role for role in roles if role.iri in naming or role.share < 0.5]
        for role in sorted(roles, key=lambda role: -len(role.terms)):
            if role.iri in naming or role.share < 0.5:
                continue
            owners = cluster_of[role.terms]
            overlap = np.bincount(owners[owners >= 0], minlength=1)
            if overlap.max() < 0.2 * len(role.terms):
                clusters.append([])
            number = len(clusters) - 1 if overlap.max() < 0.2 * len(role.terms) else int(overlap.argmax())
            clusters[number].append(role)
            cluster_of[role.terms[owners < 0]] = number
        for cluster in clusters:
            if noun := self._noun(cluster):
                self._add(self.names.of_class(noun), Class(words=(noun,)), cluster)
            else:
                rest += cluster
        covered, needed = self.graph.mask(*self.members.values()), []
        for role in sorted(rest, key=lambda role: (role.iri in naming, -len(role.terms))):
            if not covered[role.terms].all():
                covered[role.terms] = True
                needed.append(role)
        if needed:
            self._add(self.names.of_class(UNCLASSIFIED), Class(), needed)

    def _noun(self, cluster: Sequence[Role]) -> str | None:
        """The noun that the predicates leading to most of a cluster have for it."""
        by_noun = defaultdict(list)
        for role in cluster:
            nouns = wording(role.iri, self.ontology.words(role.iri)).nouns
            if role.is_object and nouns and (noun := noun_for_objects(nouns[0])):
                by_noun[noun].append(role.terms)
        sizes = {noun: len(distinct(parts)) for noun, parts in by_noun.items()}
        best = max(sizes, key=sizes.__getitem__, default=None)
        return best if best and sizes[best] >= 0.8 * len(distinct(role.terms for role in cluster)) else None

    def _add_catch_all(self, roles: Sequence[Role], related: set[str]) -> None:
        """One class for all that is untyped, and within it the nodes that have facts and no name."""
        graph, thing = self.graph, self.names.of_class(UNCLASSIFIED)
        all_related = all(
            iri in related or graph.is_literal[p.objects].all() for iri, p in self.ontology.data.items()
        )
        if all_related and not self.classes:
            subjects, objects = (
                distinct(r.terms for r in roles if r.is_object == side) for side in (False, True)
            )
            roles = [Role(ANY, False, subjects, 1.0), Role(ANY, True, objects, 1.0)]
        self._add(thing, Class(), roles)
        nameless = [
            r._replace(terms=r.terms[~self.labels.labelled[r.terms]]) for r in roles if not r.is_object
        ]
        if self.labels.chosen and (nameless := [role for role in nameless if len(role.terms)]):
            self._add(
                self.names.of_class("compound"), Class(parents=(thing,), mediator=True), nameless, bare=True
            )

    def _add(
        self,
        name: str,
        entry: Class,
        roles: Sequence[Role],
        iris: tuple[str, ...] = (),
        members: Sequence[Numbers] = (),
        bare: bool = False,
    ) -> None:
        graph = self.graph
        sides = [
            pairs[role.is_object]
            for role in roles
            for pairs in (graph.pairs.values() if role.iri == ANY else [graph[role.iri]])
        ]
        strangers = distinct(side[self.ontology.vocabulary[side] & ~graph.is_blank[side]] for side in sides)
        rdf = RdfClass(
            iris,
            tuple(role.iri for role in roles if not role.is_object),
            tuple(role.iri for role in roles if role.is_object),
            unlabelled=bare,
            excluded=tuple(sorted(graph.texts(strangers[~self.ontology.declared[strangers]]))),
        )
        words = () if entry.words == (words_of(name),) else entry.words
        self.classes[name] = replace(entry, words=words, rdf=rdf)
        self.members[name] = distinct([*members, *[role.terms for role in roles]])

    def _mark_mediators(self, properties: Sequence[Found]) -> None:
        """A mediator has no real name, and belongs to one thing and leads on, or ties two together."""
        size = len(self.graph.values)
        incoming, relations, facts = (np.zeros(size, np.int32) for _ in range(3))
        for _, entry, pairs, _ in properties:
            if entry.rdf and not entry.rdf.inverses:
                facts[pairs.subjects] += 1
                if entry.kind == "entity":
                    relations[pairs.subjects] += 1
                    np.add.at(incoming, pairs.objects, 1)
        ties: Mask = (incoming == 1) & (facts > 0) | (incoming <= 2) & (relations > 1)
        renamed = self.graph.mask(np.array([t for t, name in self.labels.others if _is_name(name)], np.intp))
        for name, members in self.members.items():
            if name != UNCLASSIFIED and ties[members].mean() >= 0.9:
                sample = members[:: len(members) // 200 + 1]
                derived = labels_of(self.graph.texts(sample), self.labels.rdf)
                nameless = [
                    not renamed[term] and not _is_name(self.labels.chosen.get(term, "" if blank else label))
                    for term, label, blank in zip(
                        sample.tolist(), derived, self.graph.is_blank[sample], strict=True
                    )
                ]
                if np.mean(nameless) >= 0.9:
                    self.classes[name] = replace(self.classes[name], mediator=True)


def _is_name(label: str) -> bool:
    return bool(label) and not re.search(r"\d", label)
