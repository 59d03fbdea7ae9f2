"""Lambda-DCS as SEMPRE writes it (Wang, Berant and Liang 2015), read into a tree without its wrappers.

    ( call SW.listValue ( call SW.filter ( call SW.getProperty ( call SW.singleton en.meeting )
      ( string ! type ) ) ( string length ) ( string = ) ( number 3 en.hour ) ) )

is `filter=(all:en.meeting, length, number:3:en.hour)`. What is left out follows from what is kept, so
`write` gives the text back. A leaf is all of a type (`all:TYPE`), an entity, a value (`number:3:en.hour`,
`date:2015:1:2`, `time:10:0`), a property, or a property reversed (`!length`).
"""

import re
from typing import Literal

from scanner.notations.brackets import Brackets, NotationError, Tree, children, read_brackets, write_brackets

Sort = Literal["set", "property"]

ALL, REVERSED = "all:", "!"
VALUES = ("number", "date", "time")
_ORDERS = ("<", "<=", ">", ">=")
_EXTREMES = ("max", "min")
_PROPERTY = re.compile(r"!?\w+")
_NUMERIC = "(call SW.ensureNumericProperty P)"

# Capital letters stand for the arguments, in order. P is a property, and the others are sets.
_SPELLINGS = {
    "get": "SW.getProperty E P",
    "domain": "SW.domain P",
    "concat": "SW.concat E V",
    "count": ".size E",
    "filter": "SW.filter E P",
    "filter=": "SW.filter E P (string =) V",
    "filter!=": "SW.filter E P (string ! =) V",
    **{
        f"filter{op}": f"SW.filter E {_NUMERIC} (string {op}) (call SW.ensureNumericEntity V)"
        for op in _ORDERS
    },
    **{mode: f"SW.aggregate (string {mode}) E" for mode in ("sum", "avg")},
    **{f"arg{mode}": f"SW.superlative E (string {mode}) {_NUMERIC}" for mode in _EXTREMES},
    **{f"count{mode}": f"SW.countSuperlative E (string {mode}) P" for mode in _EXTREMES},
    **{f"count{mode}_in": f"SW.countSuperlative E (string {mode}) P R" for mode in _EXTREMES},
    **{f"count{op}": f"SW.countComparative E P (string {op}) V" for op in ("=", *_ORDERS)},
    **{f"count{op}_in": f"SW.countComparative E P (string {op}) V R" for op in ("=", *_ORDERS)},
}
_TEMPLATES = {name: read_brackets(f"(call {spelling})") for name, spelling in _SPELLINGS.items()}
_HOLES = {name: re.findall(r"\b[EPVR]\b", spelling) for name, spelling in _SPELLINGS.items()}
_VARIABLE = ("var", "s")
_NARROWING = frozenset(name for name, holes in _HOLES.items() if holes[:2] == ["E", "P"] and name != "get")
"""SEMPRE applies these to a `domain` through a lambda."""

SIGNATURES: dict[str, tuple[Sort, ...]] = {
    name: tuple("property" if hole == "P" else "set" for hole in holes) for name, holes in _HOLES.items()
}
"""The arguments of each operator. All of them give a set."""
NEGATING = tuple(name for name in SIGNATURES if re.search("[!<>]", name))


def read(text: str) -> Tree:
    match read_brackets(re.sub(r"!(?=type\b|=)", "! ", text)):
        case ("call", "SW.listValue", body):
            tree = _set(body)
            write(tree)  # Refuses a name that would come back as another sort of thing.
            return tree
    raise NotationError("a lambda-DCS form begins with ( call SW.listValue")


def write(tree: Tree) -> str:
    """Raises `NotationError` if the tree does not follow `SIGNATURES`."""
    return write_brackets(("call", "SW.listValue", _spelled(tree, "set")))


def sort_of(tree: Tree) -> Sort:
    return "property" if not tree.args and _PROPERTY.fullmatch(tree.name) else "set"


def constant_type(tree: Tree) -> str | None:
    """An entity's name less its last part; else `date`, `time`, `number`, or `number:UNIT`."""
    if tree.args or sort_of(tree) == "property" or tree.name.startswith(ALL):
        return None
    kind, *parts = tree.name.split(":")
    if kind in VALUES:
        return ":".join([kind, *parts[1:]]) if kind == "number" else kind
    return tree.name.rpartition(".")[0]


def _set(item: Brackets, variable: Brackets | None = None) -> Tree:
    match item:
        case str():
            return Tree(item)
        case ("var", "s") if variable is not None:
            return _set(variable)
        case (("lambda", "s", body), ("call", "SW.domain", _) as argument):
            return _set(body, argument)
        case ("call", "SW.getProperty", ("call", "SW.singleton", str(name)), ("string", "!", "type")):
            return Tree(ALL + name)
        case (kind, *parts) if kind in VALUES and parts and all(isinstance(part, str) for part in parts):
            return Tree(":".join(map(str, item)))
    for name, template in _TEMPLATES.items():
        found: dict[str, Brackets] = {}
        if _matches(template, item, found):
            args = (_property(part) if hole == "P" else _set(part, variable) for hole, part in found.items())
            return Tree(name, tuple(args))
    raise NotationError(f"expected a set but found {write_brackets(item)[:60]}")


def _property(item: Brackets) -> Tree:
    match item:
        case ("string", str(name)):
            return Tree(name)
        case ("call", "SW.reverse", ("string", str(name))):
            return Tree(REVERSED + name)
    raise NotationError(f"expected a property but found {write_brackets(item)[:60]}")


def _matches(template: Brackets, item: Brackets, found: dict[str, Brackets]) -> bool:
    if isinstance(template, str):
        return (found.setdefault(template, item) if template.isupper() else template) == item
    alike = isinstance(item, tuple) and len(item) == len(template)
    return alike and all(_matches(*pair, found) for pair in zip(template, item, strict=True))


def _spelled(tree: Tree, sort: Sort) -> Brackets:
    name, args = tree.name, children(tree)
    if sort_of(tree) != sort:
        raise NotationError(f"expected a {sort} but found {name}")
    if sort == "property":
        string = ("string", name.removeprefix(REVERSED))
        return ("call", "SW.reverse", string) if name.startswith(REVERSED) else string
    if not args:
        if name.startswith(ALL):
            singleton = ("call", "SW.singleton", name.removeprefix(ALL))
            return ("call", "SW.getProperty", singleton, ("string", "!", "type"))
        return tuple(name.split(":")) if name.partition(":")[0] in VALUES else name
    if len(args) != len(SIGNATURES.get(name, ())):
        raise NotationError(f"there is no operator {name} of {len(args)} arguments")
    parts = dict(zip(_HOLES[name], map(_spelled, args, SIGNATURES[name]), strict=True))
    if name in _NARROWING and args[0].name == "domain":
        return (("lambda", "s", _filled(_TEMPLATES[name], parts | {"E": _VARIABLE})), parts["E"])
    return _filled(_TEMPLATES[name], parts)


def _filled(template: Brackets, parts: dict[str, Brackets]) -> Brackets:
    if isinstance(template, str):
        return parts.get(template, template)
    return tuple(_filled(part, parts) for part in template)
