"""A form as a frame: JSON with named slots, for programs that fill in a search form or call an API.

    {"frame": "select", "classes": ["country"], "conditions": [{"property": "borders", "equal": {...}}]}

Classes, conditions and intersections on one set of things are gathered into one `select` frame.
"""

import json
from typing import Any

from scanner.funql import types
from scanner.funql.language import Language
from scanner.funql.lowering import find_entities
from scanner.funql.tree import ALL, IT, Call, Form, Literal
from scanner.text.numbers import plain_number

Frame = dict[str, Any]

_SLOTS: dict[type, tuple[str, ...]] = {
    types.Select: ("of", "bound"),
    types.Per: ("each", "value"),
    types.Compute: ("left", "right"),
    types.Unite: ("left", "right"),
}
_OWN_SLOTS = {
    "between": ("of", "low", "high"),
    "top": ("of", "limit"),
    "bottom": ("of", "limit"),
    "percent_of": ("part", "whole"),
    "days_between": ("start", "end"),
    **dict.fromkeys(["year", "quarter_of", "month_of", "day_of", "weekday_of"], ("of",)),
    **dict.fromkeys(["then_ascending", "then_descending"], ("of", "by")),
}
_CONDITIONS = {"intersection": "among", "exclude": "not_among", "having": "having"}


def to_frame(form: Form, language: Language) -> str:
    return json.dumps(_frame(form, language), ensure_ascii=False)


def _frame(form: Form, language: Language) -> Any:
    if isinstance(form, Literal) or language.is_leaf(form):
        return _leaf(form, language)
    operator, args = language.operator(form.name), [_frame(argument, language) for argument in form.args]
    signature = type(operator.signature)
    if form.name == "answer":
        return args[0]
    if signature is types.Narrow and operator.subject:
        return _select(args[0], [form.name], [])
    if signature is types.Step and operator.inverse:
        return _select(None, [], [{"property": operator.subject, "equal": args[0]}])
    if signature is types.Step:
        return {"frame": "property", "property": operator.subject or form.name, "of": args[0]}
    if form.name == "intersection" and _is(args[1], "select"):
        return _select(args[0], args[1]["classes"], args[1]["conditions"])
    if form.name in _CONDITIONS:
        return _select(args[0], [], [{_CONDITIONS[form.name]: args[1]}])
    if signature is types.Tabulate:
        each = {"each": args.pop(0)} if operator.binds else {}
        by = {"by": [args.pop(0), args.pop(0)]} if form.name == "per_pair" else {}
        return {"frame": form.name, **each, **by, "cells": args}
    slots = (None if operator.bodies else _OWN_SLOTS.get(form.name)) or _SLOTS.get(signature, ("of",))
    constant = not any(map(_is_frame, args[1:]))
    if (
        signature is types.Select
        and slots[-1] != "limit"
        and args[1:]
        and constant
        and _is(args[0], "property")
    ):
        test = {"property": args[0]["property"], form.name: args[1:] if args[2:] else args[1]}
        return _select(args[0]["of"], [], [test])
    return {"frame": form.name, **dict(zip(slots, args, strict=False))}


def _leaf(form: Form, language: Language) -> Any:
    if isinstance(form, Literal):
        return form.value if isinstance(form.value, str) else plain_number(float(form.value))
    if not form.args:
        return (
            _select(None, [], []) if form == ALL else {"frame": "it"} if form == IT else form.name == "true"
        )
    assert isinstance(form, Call)
    name = form.args[0].name if isinstance(form.args[0], Call) else _leaf(form.args[0], language)
    return (
        {"date": name}
        if form.name == "date"
        else {"entity": name, "ids": list(find_entities(form, language))}
    )


def _is_frame(value: Any) -> bool:
    return isinstance(value, dict) and "frame" in value


def _is(value: Any, name: str) -> bool:
    return _is_frame(value) and value["frame"] == name


def _select(things: Any, classes: list[str], conditions: list[Frame]) -> Frame:
    if _is(things, "select"):
        classes, conditions = things["classes"] + classes, things["conditions"] + conditions
    elif things is not None:
        conditions = [{"among": things}, *conditions]
    return {"frame": "select", "classes": list(dict.fromkeys(classes)), "conditions": conditions}
