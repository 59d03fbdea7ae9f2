"""What a command does with each line of its input, in a form that another process can be given."""

from __future__ import annotations

import io
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TextIO, TypeVar

if TYPE_CHECKING:
    from scanner.kb.knowledge_base import KnowledgeBase

T = TypeVar("T")
_NOT_UTF8 = re.compile("[\ufffd\0]")


class Piece(NamedTuple):
    """Some lines of the input, and the number of the first."""

    lines: list[str]
    first: int


class Printed(NamedTuple):
    out: bytes
    err: str

    def write(self, out: TextIO) -> None:
        out.buffer.write(self.out)
        out.flush()
        sys.stderr.write(self.err)


@dataclass(frozen=True)
class Job(ABC, Generic[T]):
    """`T` is what a process loads once: a model, a knowledge base or a search pipeline."""

    models: tuple[Path, ...]
    kb: tuple[str, ...]
    as_json: bool
    encoding: str = field(default_factory=lambda: sys.stdout.encoding, kw_only=True)

    @abstractmethod
    def load(self) -> T: ...

    @abstractmethod
    def knowledge_bases(self, loaded: T) -> Iterable[KnowledgeBase]: ...

    @abstractmethod
    def show_piece(self, loaded: T, piece: Piece) -> None:
        """Print a result for each line, whatever the line."""

    def printed(self, loaded: T, piece: Piece) -> Printed:
        content = io.BytesIO()
        out = io.TextIOWrapper(content, self.encoding, "backslashreplace", write_through=True)
        with redirect_stdout(out), redirect_stderr(io.StringIO()) as err:
            self.show_piece(loaded, piece)
        return Printed(content.getvalue(), err.getvalue())


def not_text(line: str) -> str | None:
    return "this line is not UTF-8 text" if _NOT_UTF8.search(line) else None
