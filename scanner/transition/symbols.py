"""The symbols that a parser can put in a tree."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal as Choice

from msgspec import Struct

from scanner.funql.language import Language
from scanner.funql.operators import DEFINITIONS, OPERATORS
from scanner.funql.tree import Form, Literal
from scanner.grounding.utterance import DATE, NUMBER, TEXT
from scanner.text.english import stem, words_of
from scanner.text.tokens import name_key

Role = Choice["general", "predicate", "mention"]
"""A general symbol is chosen as itself, a predicate is grounded from a word, a mention is pointed to."""

Name = tuple[str, int]
"""A symbol's name and arity."""

_BARE = ("it", "true", "false")


class Symbol(Struct, frozen=True):
    name: str
    arity: int
    role: Role
    label: str = ""
    """The words that the schema has for it."""
    shape: str = ""
    """What sort of predicate it is, such as a class, or a relation followed backwards."""

    @property
    def concept(self) -> str:
        """The same for both directions of a property, since one word serves for both."""
        return f"{self.name.removesuffix('_1').removesuffix('_2')}_" if " " in self.shape else self.name


def name_of(form: Form, language: Language) -> Name:
    """The symbol at the root of a form."""
    if isinstance(form, Literal):
        return TEXT if isinstance(form.value, str) else NUMBER, 0
    if language.is_leaf(form):
        return DATE if form.name == "date" else form.name, 0
    return form.name, len(form.args)


def inventory(language: Language, used: Iterable[Name]) -> list[Symbol]:
    """`answer`, the `used` symbols that the KB has, then its other classes, properties and leaves."""
    schema = language.schema
    known = {*OPERATORS, *language.definitions, *language.names(), *schema.properties}
    leaves = ["all", NUMBER, DATE, TEXT, *language.constructors]
    names = [(name, arity) for name, arity in used if (name in known if arity else name in (*leaves, *_BARE))]
    taken = {id(language.operator(name)) for name, arity in names if arity}
    steps = [name for name in language.names() if name not in schema.definitions]
    names = [("answer", 1), *names]
    names += [(name, 1) for name in steps if id(language.operator(name)) not in taken]
    return [
        symbol_of(name, arity, language) for name, arity in dict.fromkeys([*names, *((n, 0) for n in leaves)])
    ]


def is_general(name: Name, language: Language) -> bool:
    return name[0] in language.general or name[0] in DEFINITIONS if name[1] else name[0] in ("all", *_BARE)


def label_stems(symbol: Symbol) -> list[str]:
    return list(_stems(symbol.label))


@lru_cache(maxsize=1 << 15)
def _stems(label: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(stem, name_key(label).split())))


def symbol_of(name: str, arity: int, language: Language) -> Symbol:
    schema = language.schema
    if is_general((name, arity), language):
        return Symbol(name, arity, "general")
    if not arity:
        nouns = [noun for c in language.constructors.get(name, ()) for noun in schema.classes[c].nouns(c)]
        return Symbol(name, 0, "mention", " ".join(nouns))
    operator = language.operator(name)
    if name in schema.definitions:
        return Symbol(name, arity, "predicate", " ".join(schema.definitions[name].nouns(name)), "definition")
    if name in schema.classes:
        return Symbol(name, arity, "predicate", " ".join(schema.classes[name].nouns(name)), "class")
    entry = schema.properties[operator.subject]
    label = " ".join([words_of(operator.subject), *entry.words, *entry.verbs])
    return Symbol(
        name, arity, "predicate", label, f"{entry.kind} {'backward' if operator.inverse else 'forward'}"
    )
