"""The languages that a form can be written in."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType

from scanner.errors import LimitError, ScannerError
from scanner.export.english import to_english
from scanner.export.sparql import to_sparql
from scanner.funql.core import Query
from scanner.funql.language import Language
from scanner.funql.lowering import TOO_DEEP, lower
from scanner.funql.tree import Form

FORMATS: dict[str, Callable[[Form, Query, Language], str]] = {
    "sparql": lambda form, query, language: to_sparql(query, language.schema),
    "sql": lambda form, query, language: _module("sql").to_sql(query, language.schema),
    "prolog": lambda form, query, language: _module("prolog").to_prolog(query),
    "lambda": lambda form, query, language: _module("lambda_calculus").to_lambda(form, language),
    "frame": lambda form, query, language: _module("frame").to_frame(form, language),
    "english": lambda form, query, language: to_english(form, language),
}


def _module(name: str) -> ModuleType:
    """The formats that answering a question does not need are imported when asked for."""
    return import_module(f"scanner.export.{name}")


def check_format(to: str) -> None:
    if to not in FORMATS:
        raise ScannerError(f"cannot translate to {to!r}: choose from {', '.join(FORMATS)}")


def translate(form: Form, language: Language, to: str) -> str:
    """Every format lowers the form first, so all refuse the same forms with the same message."""
    check_format(to)
    try:
        return FORMATS[to](form, lower(form, language), language)
    except RecursionError:
        raise LimitError(TOO_DEEP) from None
