"""The ways in which the members of one class lead to those of another."""

from typing import NamedTuple

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form, call
from scanner.funql.types import Step

_LONGEST_PATH = 4


class Link(NamedTuple):
    """A relation to the members of `other`, which may first cross joins that people leave unstated."""

    name: str
    other: str
    forward: bool
    via: tuple["Link", ...] = ()

    def towards(self, form: Form) -> Call:
        """Those that have the relation to `form`."""
        found = call(f"{self.name}_{2 if self.forward else 1}", form)
        for link in reversed(self.via):
            found = link.towards(found)
        return found

    def from_(self, form: Form) -> Call:
        for link in self.via:
            form = link.from_(form)
        return call(f"{self.name}_{1 if self.forward else 2}", form)


def holders(language: Language, name: str) -> list[tuple[str, int]]:
    """The classes that have a property, subclasses too, each with the sorts of its values."""
    signature = language.operator(f"{name}_1").signature
    assert isinstance(signature, Step)
    return [(c, target) for source, target in signature.links for c in language.classes_of(source)]


def links_of(language: Language) -> dict[str, list[Link]]:
    """For each class, its relations both ways, and paths to the classes that those do not reach."""
    schema = language.schema
    direct: dict[str, list[Link]] = {name: [] for name in schema.classes}
    for name in schema.properties:
        found = holders(language, name)
        subjects = {subject for subject, _ in found}
        for subject, target in found:
            objects = language.classes_of(target)
            direct[subject] += [Link(name, c, True) for c in objects if language.sorts[c] == target]
            if subjects.isdisjoint(schema.classes[subject].parents):
                for each in objects:
                    direct[each].append(Link(name, subject, False))

    links = {name: list(dict.fromkeys(own)) for name, own in direct.items()}
    for name, own in direct.items():
        # A path follows relations forwards, and goes backwards only into a mediator.
        paths = [link for link in own if link.forward or schema.classes[link.other].mediator]
        near = language.sorts_of([name, *(link.other for link in own)])
        reached = {other for other, sorts in language.sorts.items() if sorts & near}
        for path in paths:
            crossed = (*path.via, path._replace(via=()))
            for link in direct[path.other] if len(crossed) < _LONGEST_PATH else ():
                if link.forward and link.other not in reached:
                    reached.add(link.other)
                    paths.append(link._replace(via=crossed))
        for path in (path for path in paths if path.via):
            first, *rest = (*path.via, path._replace(via=()))
            sources = [name, *(link.other for link in path.via)]
            back = [
                Link(link.name, c, not link.forward) for link, c in zip([first, *rest], sources, strict=True)
            ]
            links[name].append(path)
            links[path.other].append(back[0]._replace(via=tuple(reversed(back[1:]))))
    return links
