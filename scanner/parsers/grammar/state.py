"""A question read up to some word."""

from __future__ import annotations

from msgspec import Struct

from scanner.parsers.grammar.phrases import Phrase, Sense
from scanner.parsers.grammar.query import Mark, Nodes
from scanner.parsers.grammar.weights import Features


class State(Struct, frozen=True):
    nodes: Nodes = ()
    marks: tuple[Mark, ...] = ()
    heads: tuple[int, ...] = ()
    """The nodes that a later phrase may be attached to, latest first."""
    role: str = ""
    """That of the last phrase."""
    ends: tuple[int, int] | None = None
    """If the last phrase was a relation: the end that "of" would fill, and the end that anything else would."""
    cues: frozenset[str] = frozenset()
    """Cues that concern the whole question, such as "descending"."""
    limit: int = 0
    yes_no: bool = False
    score: float = 0.0
    features: Features = ()
    used: tuple[tuple[Phrase, Sense | None], ...] = ()
    """The phrases that it is made of, each with the sense chosen."""
