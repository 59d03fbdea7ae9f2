"""Text to tree.

form := NAME | NAME "(" form ("," form)* ")" | NUMBER | QUOTED
"""

import math
import re
from itertools import islice

from scanner.errors import FunQLSyntaxError, LimitError
from scanner.funql.tree import ESCAPES, Call, Form, Literal

MAX_DEPTH = 64
MAX_LENGTH = 100_000
MAX_ARGUMENTS = 1_000

# A token is a name (with its opening bracket), quoted text, a number or one other character.
# The empty token ends the text.
_TOKEN = re.compile(
    r"""\s*+( [),]
            | [^\W\d]\w*+(?:\s*+\()?
            | '(?:[^'\\]++|\\.)*+' | "(?:[^"\\]++|\\.)*+" | ‘[^‘’]*+’ | “[^“”]*+”
            | [-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?
            | .? )""",
    re.VERBOSE | re.DOTALL,
)
_QUOTES = frozenset("'\"‘“")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_UNESCAPES = {escaped: plain for plain, escaped in ESCAPES.items()} | {'\\"': '"'}
_NAME = re.compile(r"[^\W\d]")
_ADVICE = {
    ". [<>=!]": "a comparison is written as greater(PROPERTY_1(X), 5), less(...) or equal(...)",
    r"\d -\d+": "a date is written date('2010-03-28')",
    r"\( [)*]": "everything is written all, as in count(all)",
    r"[)\d] [-+*/]": "arithmetic is written as add(X, Y), subtract(...), multiply(...) or divide(...)",
    r"\w (\w+|\*)": "text goes in quotes, and a question in English goes to `scanner ask`",
    r"\) \)": "there is one closing bracket too many",
    "[^(,] ": "a closing bracket is missing",
}
"""By the last character before the fault, a space, and the token at fault."""


def parse(text: str) -> Form:
    """The form that `text` spells, which must be all of it."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a form may have at most {MAX_LENGTH:,} characters")
    names: list[str] = []
    earlier: list[tuple[Form, ...]] = []
    """For each call that is still open, its name and the arguments read so far."""
    form: Form | None = None
    for number, token in enumerate(_TOKEN.findall(text)):
        if form is None:
            if token[-1:] == "(" and token != "(":
                names.append(token[:-1].rstrip())
                earlier.append(())
                if len(names) >= MAX_DEPTH:
                    raise LimitError(f"a form may be nested at most {MAX_DEPTH} deep")
            elif (form := _leaf(token)) is None:
                raise _unexpected("a name, a number or quoted text", text, number)
        elif token == ")" and names:
            form = Call(names.pop(), (*earlier.pop(), form))
        elif token == "," and names:
            earlier[-1] += (form,)
            form = None
            if len(earlier[-1]) >= MAX_ARGUMENTS:
                raise LimitError(f"a symbol may have at most {MAX_ARGUMENTS:,} arguments")
        elif names or token:
            raise _unexpected('"," or ")"' if names else "the end of the form", text, number)
    assert form is not None
    return form


def _leaf(token: str) -> Form | None:
    if len(token) > 1 and token[0] in _QUOTES:
        text = token[1:-1]
        return Literal(_ESCAPE.sub(lambda m: _UNESCAPES.get(m[0], m[0]), text) if "\\" in text else text)
    if _NAME.match(token):
        return Call(token)
    if token.rstrip(".")[-1:].isdecimal() and math.isfinite(value := float(token)):
        return Literal(value)
    return None


def _unexpected(wanted: str, text: str, number: int) -> FunQLSyntaxError:
    match = next(islice(_TOKEN.finditer(text), number, None))
    token = match[1]
    if token in _QUOTES:
        found = "a quote that is never closed"
    elif token[-1:].isdecimal() and _leaf(token) is None:
        found = "a number that is too large"
    else:
        found = repr(token[:30]) if token else "the end"
    error = FunQLSyntaxError(f"expected {wanted} but found {found}", text, match.start(1))
    around = f"{text[: match.start(1)].rstrip()[-1:]} {token}"
    if advice := next((advice for pattern, advice in _ADVICE.items() if re.fullmatch(pattern, around)), ""):
        error.args = (f"{error}; {advice}",)
    return error
