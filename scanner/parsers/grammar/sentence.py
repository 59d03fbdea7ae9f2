"""A question as tokens, with the lexicon entries found among them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from scanner.parsers.grammar.phrases import Phrase
from scanner.text.tokens import Token, tokenize
from scanner.text.wording import TITLES

_NUMBER_OF = re.compile(r"(?<!\S)#(?= ?of\b)")
_SIGNS = {"*": "multiply", " * ": "multiply", " × ": "multiply", " / ": "divide", " + ": "add", "/": "or"}


class Sentence(Struct):
    question: str
    tokens: list[Token]
    words: list[str]
    """The tokens, with typos mended."""
    pauses: list[str]
    """The punctuation before each token: "comma", "stop", the cue of a sign, or none."""
    entries: list[Phrase]

    @classmethod
    def of(cls, question: str) -> Sentence:
        signs = (Token("number", *sign.span()) for sign in _NUMBER_OF.finditer(question))
        tokens = sorted([*tokenize(question), *signs], key=lambda token: token.start)
        pauses = [_pause(one.text, question[one.end : other.start]) for one, other in pairwise(tokens)]
        return cls(question, tokens, [token.text for token in tokens], ["", *pauses], [])

    def typed(self, start: int, end: int) -> str:
        return self.question[self.tokens[start].start : self.tokens[end - 1].end]

    def span(self, phrase: Phrase) -> tuple[int, int]:
        return self.tokens[phrase.start].start, self.tokens[phrase.end - 1].end

    def is_capitalised(self, at: int) -> bool:
        """Whether a capital marks this word as a name: it does not at the start, or in Title Case."""
        question, tokens = self.question, self.tokens
        if at == 0 or self.pauses[at] == "stop":
            return question[tokens[at].start : tokens[at].end][1:].isupper() and not question.isupper()
        return question[tokens[at].start].isupper() and any(question[t.start].islower() for t in tokens)

    def uncovered(self, entries: Iterable[Phrase] | None = None) -> list[int]:
        known = covered(self.entries if entries is None else entries)
        return [at for at in range(len(self.words)) if at not in known]


def covered(entries: Iterable[Phrase]) -> set[int]:
    return {at for entry in entries for at in range(entry.start, entry.end)}


def _pause(before: str, between: str) -> str:
    is_stop = ". " in between and len(before) > 1 and before not in (*TITLES, "st", "no")
    if is_stop or any(mark in between for mark in "?!;？。"):
        return "stop"
    if any(mark in between for mark in (",", "，", "、", ":", "—", " - ")):
        return "comma"
    return _SIGNS.get(between, "")
