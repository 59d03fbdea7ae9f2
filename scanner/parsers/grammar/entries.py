"""Users' lexicon files: a phrase, its EUSP type, what it stands for, and perhaps a score, between tabs."""

from __future__ import annotations

import math

from scanner.errors import DataError, ScannerError
from scanner.funql.lowering import find_entities
from scanner.funql.reader import parse
from scanner.funql.tree import Call, Literal
from scanner.parsers.grammar import literals
from scanner.parsers.grammar.operators import AGGREGATORS, COMPARATORS
from scanner.parsers.grammar.phrases import Category, Phrase, Sense, Test
from scanner.parsers.grammar.preprocessor import Preprocessor
from scanner.parsers.grammar.weights import Features, Weights
from scanner.parsers.grammar.wording import MAX_PHRASE
from scanner.text.numbers import read_numeral
from scanner.text.tokens import name_key

SUFFIX = "lexicon.tsv"
"""What the name of a lexicon file ends with."""
TYPES = (
    "EntityClass",
    "Attribute",
    "AttributeValue",
    "Value",
    "Comparator",
    "Combination",
    "Aggregator",
    "NULLQuery",
)
_OPERATORS = {
    "Comparator": COMPARATORS,
    "Aggregator": (*AGGREGATORS, "most", "least"),
    "Combination": ("and", "or", "not"),
}


def add_entries(reader: Preprocessor, weights: Weights, name: str, text: str) -> None:
    """An entry's score becomes the weight of a feature of its own, unless training has set that."""
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip() or line.startswith("#"):
            continue
        token, kind, value, score, *extra = [*map(str.strip, line.rstrip().split("\t")), "", "", ""]
        try:
            key, weight = name_key(token), read_numeral(score or "0")
            if any(extra) or weight is None or not math.isfinite(weight) or kind not in TYPES:
                raise DataError(
                    f"expected a word, one of {', '.join(TYPES)}, a value and a score, between tabs"
                )
            if not key or len(key.split()) > MAX_PHRASE:
                raise DataError(f"an entry has 1 to {MAX_PHRASE} words")
            weights.setdefault(feature := f"{key}:={value}", weight)
            _add(reader, key, kind, value, (feature,))
        except ScannerError as problem:
            raise DataError(f"{name}, line {number}: {problem}") from None


def _add(reader: Preprocessor, key: str, kind: str, value: str, features: Features) -> None:
    lexicon, graph = reader.lexicon, reader.lexicon.graph
    taught = reader.operators.taught.setdefault(key, [])
    if kind in _OPERATORS and value not in _OPERATORS[kind]:
        raise DataError(f"the value of a {kind} is one of {', '.join(_OPERATORS[kind])}")
    if kind in ("Combination", "NULLQuery"):
        taught.append(Phrase(0, 0, Category.CUE, features=features, operator=value * (kind == "Combination")))
    elif kind in _OPERATORS:
        taught += reader.operators.entries(value)
    elif kind == "Value":
        if (number := read_numeral(value)) is None:
            raise DataError(f"{value!r} is not a number")
        taught.append(literals.number(0, 0, number))
    elif kind == "AttributeValue":
        taught.append(Phrase(0, 0, Category.CONDITION, _conditions(reader, value, features)))
    elif kind == "EntityClass" and value in graph.sorts:
        lexicon.add_class(key, value, features)
    elif kind == "Attribute" and value in graph.schema.properties:
        for step in (*graph.attributes, *graph.relations):
            if step.name == value:
                lexicon.add_noun(key, step, features)
    else:
        raise DataError(
            f"the knowledge base has no {'class' if kind == 'EntityClass' else 'property'} {value!r}"
        )


def _conditions(reader: Preprocessor, value: str, features: Features) -> tuple[Sense, ...]:
    """Any FunQL for a set of entities: a constant, `continent_2('Asia')`, or a whole condition."""
    graph, form = reader.lexicon.graph, parse(value)
    language = graph.kb.language
    if isinstance(form, Call) and form.name in language.constructors and not find_entities(form, language):
        raise DataError(f"the knowledge base has no {form}")
    if isinstance(form, Call) and len(form.args) == 1 and isinstance(form.args[0], Literal):
        steps = [step for step in graph.attributes if step.back.symbol == form.name and step.kind == "text"]
        if steps:
            return tuple(Sense(s.source, s, features, tests=(Test("is", form.args),)) for s in steps)
    sorts = language.type_of(form).values & language.sorts_of(list(graph.sorts))
    if not sorts:
        raise DataError(f"{value} is not a set of entities")
    return (
        Sense(sorts, None, features, tests=(Test("is" if language.is_leaf(form) else "among", (form,)),)),
    )
