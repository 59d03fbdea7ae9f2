"""Refuses to rank text that looks like numbers or dates: as text, "9 kg" comes after "10 lb"."""

from collections.abc import Collection

from scanner.errors import FunQLError
from scanner.funql import core
from scanner.funql.rows import VALUE

_ORDERINGS = ("<", "<=", ">", ">=")


def check_ordering(query: core.Query, unordered: Collection[str]) -> None:
    """Raises if the query ranks or compares values of one of the properties `unordered`."""
    origins: dict[int, dict[str, str]] = {}
    for plan in core.nodes(query.plan):
        held = {column: name for part in core.inputs(plan) for column, name in origins[id(part)].items()}
        match plan:
            case core.Facts():
                name = plan.property if plan.property in unordered else held.get(VALUE)
                held = {plan.object: name} if name else {}
            case core.Project():
                held = {new: held[old] for new, old in plan.columns if old in held}
            case core.Minus():
                held = origins[id(plan.left)]
            case core.Top():
                _refuse(held.get(plan.by))
            case core.Group():
                _refuse(held.get(plan.over) if plan.function in ("min", "max") else None)
                held = {key: held[key] for key in plan.keys if key in held}
            case core.Filter() if plan.condition.function in _ORDERINGS:
                for argument in plan.condition.args:
                    _refuse(held.get(argument) if isinstance(argument, str) else None)
        origins[id(plan)] = held
    for column, _ in query.order:
        _refuse(origins[id(query.plan)].get(column))


def _refuse(name: str | None) -> None:
    if name:
        raise FunQLError(
            f"{name} cannot be put in order: it looks like numbers or dates, but mixes units, spellings or"
            f" words, and is read as text; correct it, or set ordered = true under [properties.{name}]"
            " in the domain file to order it as text"
        )
