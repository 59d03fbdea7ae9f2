"""Reads the ground facts of a Prolog file. Nothing in it is ever run."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scanner.errors import KBError
from scanner.files import read_text

MAX_DEPTH = 32

Term = str | float | list["Term"]

_TOKEN = re.compile(
    r"""(?:\s+|%[^\n]*|/\*.*?\*/)*+
      (?: (?P<character>0'(?:\\.|''|[^\\']))
        | (?P<number>-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?!\w))
        | (?P<word>\w+)
        | (?P<quoted>'(?:[^'\\\n]|\\x[0-9a-fA-F]+\\|\\.|'')*+'|"(?:[^"\\\n]|\\x[0-9a-fA-F]+\\|\\.|"")*+")
        | (?P<stop>\.(?=\s|%|\Z))
        | (?P<mark>/\*|:-|-->|\?-|.)
        | (?P<end>\Z))""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"""\\(?:x([0-9a-fA-F]+)\\|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))|''|\"\"""", re.DOTALL
)
_HEADING = re.compile(r"^%+!? *(\w+)\(((?: *[-+?]?[A-Z]\w*+ *,?)++)\)", re.MULTILINE)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", "'": "'", '"': '"', "`": "`"}


class Fact(NamedTuple):
    predicate: str
    args: list[Term]
    line: int


def read_facts(path: Path, notes: list[str]) -> Iterator[Fact]:
    """The facts of a file. A note says which directives and rules were skipped."""
    skipped: list[int] = []
    for line, tokens in _clauses(path):
        if any(token["mark"] in (":-", "-->", "?-") for token in tokens):
            skipped.append(line)
            continue
        try:
            yield _Clause(tokens).fact(line)
        except ValueError as problem:
            raise KBError(f"{path}, line {line}: {problem}") from None
    if skipped:
        lines = ", ".join(map(str, skipped[:10])) + (", ..." if len(skipped) > 10 else "")
        notes.append(
            f"{path}: skipped {len(skipped)} directives or rules, which are never run (line {lines})"
        )


def argument_names(paths: Iterable[Path]) -> dict[tuple[str, int], list[str]]:
    """The names that comments such as `% city(Name, Population)` give to each predicate's arguments."""
    found = {}
    for path in paths:
        for predicate, arguments in _HEADING.findall(read_text(path, KBError)):
            names = re.findall(r"\w+", arguments)
            if len(set(map(str.lower, names))) == len(names):
                found[predicate, len(names)] = names
    return found


def _clauses(path: Path) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """The tokens of each clause, up to and with its full stop, and the line that it starts on."""
    text = read_text(path, KBError)
    tokens: list[re.Match[str]] = []
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        if not tokens:
            start = token.start(token.lastgroup or 0)
            line, counted = line + text.count("\n", counted, start), start
        if token.lastgroup == "end":
            break
        if token["mark"] == "/*":
            raise KBError(
                f"{path}, line {text.count(chr(10), 0, token.end()) + 1}: the comment is not closed"
            )
        tokens.append(token)
        if token.lastgroup == "stop":
            yield line, tokens
            tokens = []
    if tokens:
        raise KBError(f"{path}, line {line}: the clause does not end with a full stop")


class _Clause:
    def __init__(self, tokens: list[re.Match[str]]) -> None:
        self.tokens = tokens[::-1]

    def fact(self, line: int) -> Fact:
        name = self.atom(self.tokens.pop())
        args = self.terms(")", depth=1) if self.accept("(") else []
        if len(self.tokens) > 1:
            raise self.unexpected(self.tokens[-1], "a full stop")
        return Fact(name, args, line)

    def terms(self, closing: str, depth: int) -> list[Term]:
        if depth > MAX_DEPTH:
            raise ValueError(f"terms may be nested at most {MAX_DEPTH} deep")
        terms = [self.term(depth)]
        while self.accept(","):
            terms.append(self.term(depth))
        if not self.accept(closing):
            raise self.unexpected(self.tokens[-1], f'"," or "{closing}"')
        return terms

    def term(self, depth: int) -> Term:
        """A compound term is read as its text, and `date(2010, 3, 28)` as "2010-03-28"."""
        if self.accept("["):
            return [] if self.accept("]") else self.terms("]", depth + 1)
        token = self.tokens.pop()
        if token.lastgroup == "number":
            digits = token["number"]
            # A float would round a long identifier.
            return digits if len(digits) > 15 and digits.isdigit() else float(digits)
        name = self.atom(token)
        if not self.accept("("):
            return name
        args = self.terms(")", depth + 1)
        if name == "date" and len(args) == 3 and all(isinstance(arg, float) for arg in args):
            return "-".join(f"{arg:0{width}.0f}" for arg, width in zip(args, (4, 2, 2), strict=True))
        return token.string[token.start(token.lastgroup or 0) : self.tokens[-1].start()]

    def atom(self, token: re.Match[str]) -> str:
        if token.lastgroup == "quoted":
            quote = token["quoted"][0]
            return _ESCAPE.sub(lambda match: _unescape(match, quote), token["quoted"][1:-1])
        if token.lastgroup != "word":
            raise self.unexpected(token, "an atom, a number or a list")
        if token["word"][0].isupper() or token["word"][0] == "_":
            raise ValueError(f"{token['word']} is a variable: put it in quotes if it is a name")
        return token["word"]

    def accept(self, mark: str) -> bool:
        return bool(self.tokens and self.tokens[-1]["mark"] == mark and self.tokens.pop())

    def unexpected(self, token: re.Match[str], wanted: str) -> ValueError:
        return ValueError(f"expected {wanted} but found {token[token.lastgroup or 0][:30]!r}")


def _unescape(match: re.Match[str], quote: str) -> str:
    if match[0][0] != "\\":
        return quote if match[0][0] == quote else match[0]
    if match[4] is None:
        return chr(min(int(match[1] or match[2] or match[3], 16), 0x110000))
    if match[4] not in _ESCAPED:
        raise ValueError(f"unknown escape {match[0]}")
    return _ESCAPED[match[4]]
