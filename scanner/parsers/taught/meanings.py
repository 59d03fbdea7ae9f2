"""What a taught word means, in terms that a parser can use without ever having met the word."""

import re

from msgspec import Struct

from scanner.errors import DataError
from scanner.funql.lowering import find_entities, lower
from scanner.funql.reader import parse
from scanner.funql.tree import ALL, IT, PARAMETER, Call, Form, Literal, call, subforms, substitute
from scanner.funql.types import ENTITY, KIND_SORTS
from scanner.grounding.linker import Linker
from scanner.grounding.utterance import DATE, NUMBER, TEXT, Referent, Word
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Entry
from scanner.text.tokens import name_key

_FUNQL = re.compile(r"""\w+\(|['"‘“].*['"’”]$""")
_MEMBERS = 3


class Name(Struct, frozen=True):
    """Another name for an entity, a value or a number."""

    text: str
    referents: tuple[Referent, ...]


class Wording(Struct, frozen=True):
    """Words that the parser knows. A property may be meant as a noun or as a verb, so both are tried."""

    nouns: tuple[str, ...]
    verbs: tuple[str, ...] = ()


class Restriction(Struct, frozen=True):
    """Some of the members `X` of a class."""

    body: Form
    classes: tuple[str, ...]
    whole: Form | None = None
    """If it is a fixed set, its form. It may then be used as a name, and one of its members stands in."""


class Measure(Struct, frozen=True):
    """A property computed for `it`. The parser is shown one of `stand_ins`, which have the same type."""

    body: Form
    stand_ins: tuple[str, ...]


Meaning = Name | Wording | Restriction | Measure


def is_funql(text: str) -> bool:
    return bool(_FUNQL.match(text))


def schema_entries(name: str, kb: KnowledgeBase) -> list[Entry]:
    sections = (kb.schema.classes, kb.schema.properties, kb.schema.definitions)
    return [section[name] for section in sections if name in section]


def read_meaning(text: str, kb: KnowledgeBase, linker: Linker) -> Meaning:
    """`text` is the name of a class or property, FunQL, or plain words."""
    schema = kb.schema
    if entries := schema_entries(text, kb):
        verbs = schema.properties[text].verbs[:1] if text in schema.properties else ()
        return Wording(tuple(dict.fromkeys(entry.nouns(text)[0] for entry in entries)), verbs)
    if is_funql(text):
        form = parse(text)
        form = form.args[0] if isinstance(form, Call) and form.name == "answer" and form.args else form
        return _constant(form, kb, linker) if kb.language.is_leaf(form) else _definition(form, kb)
    words: tuple[Word, ...] = linker.link(text).words
    if not words:
        raise DataError(f"{text!r} has no words")
    return Name(text, words[0].referents) if len(words) == 1 and words[0].referents else Wording((text,))


def _constant(form: Form, kb: KnowledgeBase, linker: Linker) -> Name:
    lower(form, kb.language)
    if isinstance(form, Literal) and not isinstance(form.value, str):
        return Name(str(form), (Referent(NUMBER, form),))
    if isinstance(form, Literal):
        key = name_key(str(form.value))
        if values := tuple(referent for referent in linker.names.referents(key) if referent.symbol == TEXT):
            return Name(str(form.value), values)
        texts = (name for name, entry in kb.schema.properties.items() if entry.kind == "text")
        if holders := tuple(name for name in texts if kb.query(call(f"{name}_2", form)).answer):
            return Name(str(form.value), (Referent(TEXT, form, holders),))
    elif form.name == "date":
        return Name(str(form.args[0]).strip("'"), (Referent(DATE, form),))
    elif form.name in kb.language.constructors:
        for entity in filter(None, map(kb.backend.identified, find_entities(form, kb.language))):
            return Name(entity.label, (Referent(form.name, form, entity.classes),))
    raise DataError(f"the knowledge base has no {form}")


def _definition(body: Form, kb: KnowledgeBase) -> Restriction | Measure:
    language = kb.language
    closed = PARAMETER not in subforms(body)
    if closed and (found := language.type_of(body)):
        if unknown := lower(body, language).unknown:
            raise DataError(f"the knowledge base has no {unknown[0]}")
        classes = language.classes_of(found.values & ENTITY)
        if not classes:
            raise DataError("a definition must give some things, or a property of X: this gives one value")
        restriction = call("intersection", PARAMETER, body)
        return Restriction(restriction, _most_general(classes, kb), body)
    measure = body if closed else substitute(body, PARAMETER, IT)
    types = {name: language.type_of(call("per", call(name, ALL), measure)) for name in language.sorts}
    types = {name: found for name, found in types.items() if found}
    if not types:
        lower(call("per", ALL, measure), language)
        raise DataError(f"the definition fits no class: {body}")
    lower(call("per", call(next(iter(types)), ALL), measure), language)
    narrowed = tuple(name for name, found in types.items() if not found.values & ~language.sorts[name])
    if narrowed and not closed and _selects(body, kb):
        return Restriction(body, _most_general(narrowed, kb))
    stand_ins = [
        name
        for name, entry in kb.schema.properties.items()
        if entry.role == "value"
        and any(
            language.type_of(call(f"{name}_1", call(subject, ALL))).values
            & found.values
            & KIND_SORTS[entry.kind]
            for subject, found in types.items()
        )
    ]
    if not stand_ins:
        raise DataError("no stored property is of this kind: define it under [properties] in the domain file")
    return Measure(measure, tuple(stand_ins))


def members(kb: KnowledgeBase, things: Form) -> tuple[Name, ...]:
    """The first few."""
    found = []
    for entity in filter(None, map(kb.backend.identified, kb.query(things).ids[:_MEMBERS])):
        constructor = kb.schema.constructor(entity.classes[0])
        found.append(
            Name(entity.label, (Referent(constructor, kb.constant(entity, constructor), entity.classes),))
        )
    return tuple(found)


def _most_general(classes: tuple[str, ...], kb: KnowledgeBase) -> tuple[str, ...]:
    return tuple(name for name in classes if set(kb.schema.lineage(name)[1:]).isdisjoint(classes)) or classes


def _selects(body: Form, kb: KnowledgeBase) -> bool:
    """Whether it keeps some of X, and does not lead from X to others of its class, as "neighbour" does."""
    return isinstance(body, Call) and not (
        body.name[-2:] in ("_1", "_2") and body.name[:-2] in kb.schema.properties
    )
