"""ATIS in the FunQL of Guo et al. (2020), respelled as Scanner's, on a schema that has no facts.

Forms that differ there differ here. Symbols lose their underscore, `or` is `union`, a constant is quoted,
and an intersection of many is nested.
"""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from pathlib import Path

from msgspec.structs import replace

from scanner.data import atis
from scanner.data.examples import Parts
from scanner.data.form_files import read_form_file
from scanner.data.registry import HERE
from scanner.errors import DataError
from scanner.files import read_toml
from scanner.funql.operands import COMMUTATIVE, operands
from scanner.funql.reader import parse
from scanner.funql.tree import Call, Form, Literal, call, subforms
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Schema
from scanner.text.phrasebook import Phrasebook

# For each class of the schema: its type in the lambda forms, and its constructors in Guo's FunQL.
_CLASSES = {
    "aircraft": "ac aircraft_code basis_type",
    "airline": "al airline_code",
    "airport": "ap airport_code",
    "amount": "do dollar",
    "calendar_year": "yr year",
    "city": "ci city_name",
    "day": "da day",
    "day_number": "dn day_number",
    "day_period": "pd day_period",
    "days_code": "dc days_code",
    "duration": "hr hour",
    "fare_basis_code": "fb fare_basis_code",
    "flight_number": "fn flight_number",
    "integer": "i integer",
    "manufacturer": "mf manufacturer",
    "meal": "me meal_description",
    "meal_code": "rc meal_code",
    "month": "mn month",
    "state": "st state_name",
    "time": "ti time",
    "travel_class": "cl class_description",
}
_CLASS_OF = {name: kind for kind, names in _CLASSES.items() for name in names.split()}
_RENAMED = {"or": "union", "not": "other_than", "_flight_number": "flight_number_1", "_meal": "meal_1"}
_CONSTANT = re.compile(r"(?<=\()(?!all\))([^(),]+)(?=\))")


def read_split(folder: Path, split: str) -> Parts:
    """In training, conditions come in the order of the question, so that a parser can tell which are left."""
    schema, phrasebook = _schema(), _phrasebook(folder)
    files = (folder / "funql" / f"atis_funql_{part}.tsv" for part in Parts._fields)
    train, test, dev = (read_form_file(file, lambda text: respelled(text, schema)) for file in files)
    for number, example in enumerate(train):
        mentions = reversed(phrasebook.mentions(example.question)[1])
        places = {call(schema.constructor(m.type), Literal(m.constant)): m.start for m in mentions}
        train[number] = replace(example, form=example.form and _in_order(example.form, places))
    return Parts(train, test, dev)


def schema_kb(folder: Path) -> KnowledgeBase:
    schema, builder = replace(_schema(), phrasebook=_phrasebook(folder)), Builder()
    for name in schema.classes:
        builder.members(name, [])
    for name, entry in schema.properties.items():
        builder.facts(name, [], entry.kind, [])
    return KnowledgeBase(schema, LocalBackend(schema, builder.build(builder.schema())[1]))


@lru_cache(maxsize=1)
def _phrasebook(folder: Path) -> Phrasebook:
    book = atis.read_phrasebook(folder, atis.lambda_examples(folder, "train"))
    assert book.clock
    return Phrasebook(
        {
            key: {_CLASS_OF[kind]: constant.partition(":")[0] for kind, constant in constants.items()}
            for key, constants in book.phrases.items()
        },
        tuple(replace(numeral, type=_CLASS_OF[numeral.type], spelling="{}") for numeral in book.numerals),
        replace(book.clock, type=_CLASS_OF[book.clock.type], spelling="{hhmm}"),
    )


def respelled(text: str, schema: Schema) -> Form:
    text = (
        text.replace(":_t", "").replace("_<_", "_under_").replace("_>_", "_over_").replace("_=_", "_exact_")
    )
    return _respelled(parse(_CONSTANT.sub(r"'\1'", text)), schema)


def _schema() -> Schema:
    return read_toml(HERE / "atis-schema.toml", Schema, DataError)


def _respelled(form: Form, schema: Schema) -> Form:
    if isinstance(form, Literal) or not form.args:
        return form
    if form.name in _CLASS_OF and isinstance(text := form.args[0], Literal):
        return call(schema.constructor(_CLASS_OF[form.name]), Literal(str(text.value).rstrip("_")))
    name, args = _RENAMED.get(form.name, form.name.lstrip("_")), [_respelled(a, schema) for a in form.args]
    match name, args:
        case ("intersection" | "union", _):
            return _nested(name, args)
        case "equals", [first, second]:
            return call("exists", call("intersection", first, second))
        case "services", [first, second]:
            return call("exists", call("intersection", call("services_1", first), second))
        case "miles_distant", [first, second]:
            ends = call("distance_from_2", first), call("distance_to_2", second)
            return call("miles_distant_1", call("intersection", *ends))
    if name in schema.properties and name not in schema.classes:
        name += "_1"
    elif name.endswith("_2") and f"exact_{name[:-2]}" in schema.properties:
        name = f"exact_{name}"
    return Call(name, tuple(args))


def _in_order(form: Form, places: Mapping[Call, int]) -> Form:
    if isinstance(form, Literal):
        return form
    args = [_in_order(argument, places) for argument in operands(form)]
    if form.name not in COMMUTATIVE:
        return Call(form.name, tuple(args))
    args.sort(
        key=lambda arg: min(places.get(part, math.inf) for part in subforms(arg) if isinstance(part, Call))
    )
    return _nested(form.name, args)


def _nested(name: str, args: Sequence[Form]) -> Form:
    return reduce(lambda rest, first: call(name, first, rest), reversed(args))
