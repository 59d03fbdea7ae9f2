"""The languages that a form can be written in."""

from collections.abc import Callable

from scanner.errors import LimitError, ScannerError
from scanner.export.english import to_english
from scanner.export.frame import to_frame
from scanner.export.lambda_calculus import to_lambda
from scanner.export.prolog import to_prolog
from scanner.export.sparql import to_sparql
from scanner.export.sql import to_sql
from scanner.funql.core import Query
from scanner.funql.language import Language
from scanner.funql.lowering import TOO_DEEP, lower
from scanner.funql.tree import Form

FORMATS: dict[str, Callable[[Form, Query, Language], str]] = {
    "sparql": lambda form, query, language: to_sparql(query, language.schema),
    "sql": lambda form, query, language: to_sql(query, language.schema),
    "prolog": lambda form, query, language: to_prolog(query),
    "lambda": lambda form, query, language: to_lambda(form, language),
    "frame": lambda form, query, language: to_frame(form, language),
    "english": lambda form, query, language: to_english(form, language),
}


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
