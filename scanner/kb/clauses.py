"""A local knowledge base as the Prolog facts that its exported programs run on."""

from collections.abc import Iterator

from scanner.export.prolog import HEADER, atom, term
from scanner.kb.store import Store
from scanner.schema.schema import LABEL, Kind, Schema


def clauses(schema: Schema, store: Store) -> Iterator[str]:
    yield HEADER
    yield ":- dynamic isa/2, fact/3."
    entities = [term("entity", identifier) for identifier in store.ids]
    for name, members in store.members.items():
        yield from (f"isa({entities[int(member)]}, {atom(name)})." for member in members.tolist())
    kinds: dict[str, Kind] = {
        name: entry.kind for name, entry in schema.properties.items() if not entry.define
    }
    kinds[LABEL] = "text"
    for name, kind in kinds.items():
        subjects, objects = store.indexes[name][0]
        for subject, cell in zip(subjects.tolist(), objects.tolist(), strict=True):
            value = (
                entities[int(cell)]
                if kind == "entity"
                else term(kind, store.texts[int(cell)] if kind == "text" else cell)
            )
            yield f"fact({atom(name)}, {entities[int(subject)]}, {value})."
