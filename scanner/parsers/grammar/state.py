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
    """After a relation: the end that "of" would fill, and the end that anything else would."""
    cues: frozenset[str] = frozenset()
    """Cues that concern the whole question, such as "descending"."""
    limit: int = 0
    descending: tuple[int, ...] = ()
    """Which keys of a sort are said to be descending."""
    subject: tuple[int, int] | None = None
    """For a share of some things, or all: how many nodes and marks came before the main verb."""
    yes_no: bool = False
    score: float = 0.0
    features: Features = ()
    used: tuple[tuple[Phrase, Sense | None], ...] = ()
    """The phrases that it is made of, each with the sense chosen."""


class Move(Struct, frozen=True):
    """One sense of a phrase, about to be added in some role after some cues."""

    cues: frozenset[str]
    phrase: Phrase
    sense: Sense
    role: str

    @property
    def is_negated(self) -> bool:
        return self.phrase.negated != (not self.cues.isdisjoint(("not", "nor")))

    @property
    def has_scope(self) -> bool:
        """Whether the node that it hangs from changes its meaning, and not just the length of a join."""
        is_measured = bool(self.sense.aggregates) and self.role != "ask"
        return is_measured or self.sense.rank is not None or self.is_negated or "or" in self.cues

    def could_be_of(self, sorts: int) -> bool:
        """Whether the sense is an attribute of other things, while the words fit one of these as well."""
        sense = self.sense
        if sense.sorts & sorts or sense.step is None or sense.step.target:
            return False
        rivals = (s for s in self.phrase.senses if s.sorts & sorts and not (s.aggregates and s.step is None))
        return any(len(other.features) <= len(sense.features) + 1 for other in rivals)
