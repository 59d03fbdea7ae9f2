"""A question as the parsers see it: words, of which some are mentions of things, numbers or dates."""

from msgspec import Struct

from scanner.funql.tree import Form

NUMBER, DATE, TEXT = "<number>", "<date>", "<text>"
"""The symbols of literals. An entity's symbol is its constructor, such as `cityid`."""


class Referent(Struct, frozen=True):
    """One thing that a mention may stand for."""

    symbol: str
    form: Form
    subjects: tuple[str, ...] = ()
    """An entity's classes, or the properties that have this text as a value."""
    namesakes: tuple[Form, ...] = ()
    """Other members of the class that go by the name, most prominent first."""


class Word(Struct, frozen=True):
    """A token, or all the tokens of a mention. `start` and `end` index the question."""

    text: str
    start: int
    end: int
    referents: tuple[Referent, ...] = ()
    guessed: bool = False
    """Whether the mention is a misspelled name or only part of one."""
    condition: Form | None = None
    """The things that a taught word picks out. A parser that cannot use them refuses the word."""


class Utterance(Struct, frozen=True):
    question: str
    words: tuple[Word, ...]

    def typed(self, word: Word) -> str:
        """A word as the user typed it."""
        return self.question[word.start : word.end]
