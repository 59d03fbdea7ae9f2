"""Intersections and unions as lists of operands, whose order and grouping mean nothing."""

from scanner.funql.tree import Call, Form, Literal

COMMUTATIVE = ("intersection", "union")


def operands(form: Call) -> list[Form]:
    """The arguments, with those of an intersection in an intersection, or a union in a union, spliced in."""
    found: list[Form] = []
    for argument in form.args:
        if isinstance(argument, Call) and argument.name == form.name and form.name in COMMUTATIVE:
            found += operands(argument)
        else:
            found.append(argument)
    return found


def unordered(form: Form) -> Form:
    """One tree for all the forms that differ only in that order and grouping. It is for comparing only."""
    if isinstance(form, Literal):
        return form
    args = list(map(unordered, operands(form)))
    return Call(form.name, tuple(sorted(args, key=str) if form.name in COMMUTATIVE else args))
