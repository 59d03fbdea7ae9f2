"""Text to tree.

form := NAME | NAME "(" form ("," form)* ")" | NUMBER | QUOTED
"""

import math
import re

from scanner.errors import FunQLSyntaxError, LimitError
from scanner.funql.tree import ESCAPES, Call, Form, Literal

MAX_DEPTH = 64
MAX_LENGTH = 100_000

_TOKEN = re.compile(
    r"""\s*(?: (?P<name>[^\W\d]\w*)
             | (?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
             | (?P<quoted>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|‘[^’]*+’|“[^”]*+”)
             | (?P<mark>\S)
             | (?P<end>\Z))""",
    re.VERBOSE | re.DOTALL,
)
_UNESCAPES = {escaped: plain for plain, escaped in ESCAPES.items()} | {'\\"': '"'}


def parse(text: str) -> Form:
    """The form that `text` spells, which must be all of it."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a form may have at most {MAX_LENGTH:,} characters")
    reader = _Reader(text)
    form = reader.form(depth=1)
    if reader.token.lastgroup != "end":
        raise reader.expected("the end of the form")
    return form


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _TOKEN.finditer(text)
        self.token = next(self.tokens)

    def form(self, depth: int) -> Form:
        if depth > MAX_DEPTH:
            raise LimitError(f"a form may be nested at most {MAX_DEPTH} deep")
        match self.token.lastgroup:
            case "number" if math.isfinite(float(self.token["number"])):
                return Literal(float(self.take()))
            case "quoted":
                return Literal(re.sub(r"(?s)\\.", lambda m: _UNESCAPES.get(m[0], m[0]), self.take()[1:-1]))
            case "name":
                return Call(self.take(), self.arguments(depth) if self.token["mark"] == "(" else ())
        raise self.expected("a name, a number or quoted text")

    def arguments(self, depth: int) -> tuple[Form, ...]:
        arguments: list[Form] = []
        while not arguments or self.token["mark"] == ",":
            self.take()
            arguments.append(self.form(depth + 1))
        if self.token["mark"] != ")":
            raise self.expected('"," or ")"')
        self.take()
        return tuple(arguments)

    def take(self) -> str:
        text = self.token[0].lstrip()
        self.token = next(self.tokens)
        return text

    def expected(self, what: str) -> FunQLSyntaxError:
        text = self.token[0].lstrip()
        found = "a quote that is never closed" if text in ("'", '"') else repr(text[:30])
        problem = f"expected {what} but found {found if text else 'the end'}"
        return FunQLSyntaxError(problem, self.text, self.token.end() - len(text))
