"""The languages that a form can be written in."""

from collections.abc import Callable

from scanner.errors import ScannerError
from scanner.export.english import to_english
from scanner.export.sparql import to_sparql
from scanner.funql.core import Query
from scanner.funql.language import Language
from scanner.funql.lowering import lower
from scanner.funql.tree import Form

FORMATS: dict[str, Callable[[Form, Query, Language], str]] = {
    "sparql": lambda form, query, language: to_sparql(query, language.schema),
    "english": lambda form, query, language: to_english(form, language),
}


def translate(form: Form, language: Language, to: str) -> str:
    if to not in FORMATS:
        raise ScannerError(f"cannot translate to {to!r}: choose from {', '.join(FORMATS)}")
    return FORMATS[to](form, lower(form, language), language)
