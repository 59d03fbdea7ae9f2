"""How to mend a faulty form. Small changes are tried where its types first fail, until one fits.

capital_1('Peru')    capital_1 takes entities, not text; try capital_1(countryid('Peru'))
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from scanner.errors import ScannerError
from scanner.funql import types
from scanner.funql.operands import COMMUTATIVE
from scanner.funql.operators import DEFINITIONS, OPERATORS
from scanner.funql.tree import IT, Call, Form, Literal, call
from scanner.funql.types import Type
from scanner.schema.naming import singular
from scanner.text.english import plural
from scanner.text.numbers import read_date

if TYPE_CHECKING:
    from scanner.funql.language import Language

Bound = Mapping[Form, Type]

_LONGEST = 200
"""A longer part is not written out again."""
_MOST_PROPERTIES = 200
_ALIASES = {
    "intersection": "and intersect",
    "union": "or",
    "exclude": "except minus difference",
    "avg": "mean average",
    "sum": "total",
    "ascending": "sort order order_by asc",
    "descending": "desc",
    "largest_one": "argmax highest biggest",
    "smallest_one": "argmin lowest",
    "top": "limit",
    "having": "filter where",
    "columns": "select group group_by",
    "greater": "gt more",
    "less": "lt",
    "equal": "eq",
    "unequal": "ne not_equal",
    "contains": "like",
}
"""What other languages call an operator."""
_ARGUMENTS = {
    ("top", "bottom"): "PROPERTY_1(X), N",
    ("between",): "PROPERTY_1(X), LOW, HIGH",
    ("per", "having", "then_ascending", "then_descending"): "X, PROPERTY_1(it)",
    ("columns",): "X, it, PROPERTY_1(it)",
    ("per_pair",): "X, FIRST_1(it), SECOND_1(it), count(it)",
}


def for_unknown(name: str, language: Language) -> str:
    import difflib

    known = {
        symbol.lower(): symbol
        for symbol in chain(OPERATORS, DEFINITIONS, language.names(), language.constructors)
    }
    known = {name.lower(): f"{name}_1" for name in language.schema.properties} | known
    known = {alias: symbol for symbol, aliases in _ALIASES.items() for alias in aliases.split()} | known
    word = name.lower()
    close = difflib.get_close_matches(word if word in known else singular(word), known, n=1)
    return f"did you mean {known[close[0]]}?" if close else "`scanner inspect` lists the symbols"


def for_word(word: str, language: Language) -> str:
    """For a bare word that is no symbol."""
    if word == "X":
        return "each item is written `it`"
    if word.lower() in ("all", "it", "true", "false"):
        return f"did you mean {word.lower()}?"
    named = next(_constants(word, language), None)
    return f"try {named}" if named else f"text goes in quotes, as in {Literal(word[:80])}"


def for_mismatch(form: Form, language: Language) -> str:
    """For a form with a wrong number or kind of arguments: a part that would fit, or else a pattern."""
    with suppress(ScannerError):
        if fault := _fault(form, {}, language):
            return _mended(*fault, language)
    return ""


def for_ill_typed(form: Form, language: Language) -> str:
    """For a form that has a meaning, but asks one class for what only another has."""
    fault = _fault(form, {}, language)
    if fault is None:
        return "nothing of the right class can reach one of its operators"
    part, bound = fault
    signature, done = language.operator(part.name).signature, list[Type]()
    problem = f"the arguments of {part.name} do not fit"
    for argument in part.args[:2]:
        wanted, found = signature.expects(types.ANYTHING, done), language.type_of(argument, bound)
        takes, given = (language.class_of(side.values) for side in (wanted, found))
        if found and not wanted.meet(found) and given:
            nouns = [plural(language.operator(name).reading) for name in (takes, given) if name]
            problem = f"{part.name} takes {', not '.join(nouns) if takes else f'no {nouns[0]}'}"
        done.append(found)
    return "; ".join(filter(None, [problem, _mended(part, bound, language)]))


def _fault(form: Form, bound: Bound, language: Language) -> tuple[Call, Bound] | None:
    """The first part that is ill-typed although its arguments are not, and the type of `it` there."""
    if isinstance(form, Literal) or language.is_leaf(form) or language.type_of(form, bound):
        return None
    inner = bound
    for argument in form.args:
        if not language.type_of(argument, inner):
            return _fault(argument, inner, language)
        if language.operator(form.name).binds and inner is bound:
            inner = {IT: Type(language.type_of(argument, bound).values)}
    return form, bound


def _mended(part: Call, bound: Bound, language: Language) -> str:
    if len(str(part)) <= _LONGEST:
        for changed in _changes(part, language):
            if language.type_of(changed, bound):
                return f"try {changed}"
    operator = language.operator(part.name)
    if len(part.args) in operator.arity:
        return ""
    compares = type(operator.signature) is types.Select and operator.arity[0] == 2
    usual = "PROPERTY_1(X), VALUE" if compares else ", ".join("XY"[: operator.arity[0]])
    return f"write {part.name}({next((_ARGUMENTS[n] for n in _ARGUMENTS if part.name in n), usual)})"


def _changes(part: Call, language: Language) -> Iterator[Form]:
    """What may have been meant, the smallest changes first."""
    name, (first, *later) = part.name, part.args
    if name in COMMUTATIVE and len(later) > 1:
        yield call(name, call(name, first, later[0]), *later[1:])
    if len(later) > 1 and all(isinstance(a, Literal) and isinstance(a.value, float) for a in later):
        with suppress(ValueError):  # 1,000,000 is read as three arguments.
            yield call(
                name, first, Literal(float(str(later[0]) + "".join(str(a).zfill(3) for a in later[1:])))
            )
    for at, argument in enumerate(part.args):
        if isinstance(argument, Literal) and isinstance(argument.value, str):
            for constant in _constants(argument.value, language):
                yield constant if name in language.schema.classes else _with(part, at, constant)
    stem = name.removesuffix("_1").removesuffix("_2")
    if stem in language.schema.properties:
        yield from (Call(f"{stem}_{side}", part.args) for side in (1, 2))
    if name == "subtract":
        yield Call("days_between", part.args[::-1])
    if name == "not":
        yield call(name, call("exists", first))
    if name in ("contains", "starts_with", "ends_with"):
        yield _with(part, 0, call("label", first))
    elif name in OPERATORS and not OPERATORS[name].binds and name not in (*COMMUTATIVE, "exclude"):
        numbers_first = sorted(language.schema.properties.items(), key=lambda item: item[1].kind != "number")
        yield from (_with(part, 0, call(f"{own}_1", first)) for own, _ in numbers_first[:_MOST_PROPERTIES])


def _constants(text: str, language: Language) -> Iterator[Form]:
    """What text may stand for."""
    for constructor, classes in language.constructors.items():
        if language.find(classes, text, None):
            yield call(constructor, Literal(text))
    if text.removeprefix("-").replace(".", "", 1).isdecimal():
        yield Literal(float(text))
    if read_date(text) is not None:
        yield call("date", Literal(text))


def _with(part: Call, at: int, argument: Form) -> Call:
    return call(part.name, *part.args[:at], argument, *part.args[at + 1 :])
