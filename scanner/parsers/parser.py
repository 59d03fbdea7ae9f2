"""What every parser gives a model: ranked readings of a question, or the reason why there are none."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from scanner.funql.tree import Form
from scanner.grounding.utterance import Utterance


class Link(Struct, frozen=True):
    """A word of the question, and the symbol or constant that it became."""

    word: str
    symbol: str
    node: int
    """The node's place in the tree, counting parents first."""
    span: tuple[int, int] | None
    """Where the word is in the question. A node that rests on no word has none."""


class Candidate(Struct, frozen=True):
    form: Form
    confidence: float
    ungrounded: Form | None = None
    links: tuple[Link, ...] = ()
    graph: dict[str, Any] | None = None
    """The semantic graph that it was built as, in MRP's shape."""


class Interpretation(Struct, frozen=True):
    utterance: Utterance
    candidates: Sequence[Candidate] = ()
    """Best first. Each accounts for the whole question."""
    unplaced: Sequence[str] = ()
    """If there are no candidates: the words, as typed, that no reading could place."""
    corrected: Sequence[tuple[str, str]] = ()
    """Misspelled words, each with the word that it was taken for."""
    notes: Sequence[str] = ()
    """What else the user should know about how it was read."""


def could_not_place(words: Iterable[str]) -> str:
    """How a refusal names the words that no reading accounted for."""
    return "could not place " + ", ".join(f'"{word}"' for word in words)


class Parser(Protocol):
    name: str

    def knows(self, word: str) -> bool:
        """Whether a word means something to the parser, so that it is no misspelled name."""

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        """Up to `limit` candidates for each utterance."""

    def files(self) -> Mapping[str, bytes]:
        """What a model folder must hold to make this parser again."""
