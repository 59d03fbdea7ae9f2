"""Examples show which texts people use as names: `country_2('Peru')` makes the countries a category."""

from collections.abc import Sequence

from msgspec.structs import replace

from scanner.data.examples import Example
from scanner.funql.tree import ALL, Call, Literal, call, subforms
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Property

MAX_VALUES = 10_000
"""Every start of the model reads all the values of a category."""


def with_named_values(kb: KnowledgeBase, examples: Sequence[Example]) -> KnowledgeBase:
    """The KB as if its domain file had `categorical = true` for each such attribute."""
    parts = (part for example in examples if example.form for part in subforms(example.form))
    used = {part.name for part in parts if isinstance(part, Call) and _has_text(part)}
    names = [
        name
        for name, entry in kb.schema.properties.items()
        if f"{name}_2" in used and _may_be_category(kb, name, entry)
    ]
    if not names:
        return kb
    found, given, stated = dict(kb.schema.properties), dict(kb.domain.properties), dict(kb.domain.stated)
    for name in names:
        found[name] = replace(found[name], categorical=True)
        given[name] = replace(given.get(name, Property()), categorical=True)
        if (key := f"properties.{name}") in stated:
            stated[key] += ("categorical",)
    domain = replace(kb.domain, properties=given, stated=stated)
    return KnowledgeBase(replace(kb.schema, properties=found), kb.backend, kb.notes, domain)


def _has_text(form: Call) -> bool:
    return any(
        _has_text(arg) if isinstance(arg, Call) and arg.name == "union" else isinstance(arg, Literal)
        for arg in form.args
    )


def _may_be_category(kb: KnowledgeBase, name: str, entry: Property) -> bool:
    if entry.kind != "text" or entry.categorical:
        return False
    return kb.query(call("count", call(f"{name}_1", ALL))).answer[0] <= MAX_VALUES
