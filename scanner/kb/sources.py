"""Opens the files that a user names as a knowledge base."""

from collections.abc import Sequence
from pathlib import Path

from scanner.errors import FunQLError, KBError
from scanner.funql.lowering import find_entities
from scanner.funql.reader import parse
from scanner.funql.tree import Call
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.readers.prolog import read_facts
from scanner.kb.templates import Templates
from scanner.schema.domain import Domain, read_domain


def open_path(path: Path) -> KnowledgeBase:
    """A domain file, with the sources that it names, or a file of facts."""
    if path.suffix.lower() != ".toml":
        return read_kb([path], Domain())
    domain = read_domain(path)
    return read_kb([path.parent / source for source in domain.sources], domain)


def read_kb(sources: Sequence[Path], domain: Domain) -> KnowledgeBase:
    builder = Builder()
    tables = {name: Templates(name, table, builder) for name, table in domain.tables.items()}
    for path in sources:
        for fact in read_facts(path, builder.notes):
            try:
                if fact.predicate not in tables:
                    raise KBError(f"the domain file has no table for {fact.predicate}")
                tables[fact.predicate].add(fact.args)
            except KBError as problem:
                raise KBError(f"{path}, line {fact.line}: {problem}") from None
    kb = _build(builder, domain)
    if domain.synonyms:
        for constant, names in domain.synonyms.items():
            for identifier in _entities(kb, constant):
                for name in names:
                    builder.synonym(builder.entity(identifier), name)
        kb = _build(builder, domain)
    kb.language.validate()
    return kb


def _build(builder: Builder, domain: Domain) -> KnowledgeBase:
    schema, store = builder.build(domain.applied_to(builder.schema()))
    return KnowledgeBase(schema, LocalBackend(schema, store), builder.notes)


def _entities(kb: KnowledgeBase, constant: str) -> Sequence[str]:
    try:
        form = parse(constant)
        found = find_entities(form, kb.language) if isinstance(form, Call) else ()
    except FunQLError as problem:
        raise KBError(f"in the synonyms of {constant}: {problem}") from None
    if not found:
        raise KBError(f"synonyms are given for {constant}, which the knowledge base does not have")
    return found
