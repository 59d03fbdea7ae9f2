"""The FunQL tree. `str(form)` writes it; `scanner.funql.reader.parse` reads that back."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from scanner.text.numbers import plain_number

ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_ESCAPE = str.maketrans(ESCAPES)


class Literal(Struct, frozen=True):
    """Quoted text, or a number."""

    value: str | float

    def __str__(self) -> str:
        if isinstance(self.value, str):
            plain = self.value.isprintable() and "'" not in self.value and "\\" not in self.value
            return f"'{self.value if plain else self.value.translate(_ESCAPE)}'"
        return str(plain_number(float(self.value)))


class Call(Struct, frozen=True):
    """A symbol applied to arguments. A bare word, such as `all`, has none."""

    name: str
    args: tuple[Form, ...] = ()

    def __str__(self) -> str:
        args = self.args
        if len(args) == 1:
            return f"{self.name}({args[0].__str__()})"
        return f"{self.name}({', '.join(map(str, args))})" if args else self.name


Form = Call | Literal

ALL = Call("all")
IT = Call("it")
WILDCARD = Call("_")
PARAMETER = Call("X")


def call(name: str, *args: Form) -> Call:
    return Call(name, args)


def subforms(form: Form) -> Iterator[Form]:
    """A form and all that it contains, parents first."""
    yield form
    if isinstance(form, Call):
        for argument in form.args:
            yield from subforms(argument)


def substitute(form: Form, old: Form, new: Form) -> Form:
    """`form` with every `old` in it replaced by `new`."""
    if form == old:
        return new
    if isinstance(form, Literal):
        return form
    return Call(form.name, tuple(substitute(argument, old, new) for argument in form.args))
