"""A question as tokens, with the lexicon entries found among them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from scanner.parsers.grammar.phrases import Phrase
from scanner.text.tokens import Token, tokenize
from scanner.text.wording import TITLES


class Sentence(Struct):
    question: str
    tokens: list[Token]
    words: list[str]
    """The tokens, with typos mended."""
    pauses: list[str]
    """The punctuation before each token: "comma", "stop" or none."""
    entries: list[Phrase]

    @classmethod
    def of(cls, question: str) -> Sentence:
        tokens = tokenize(question)
        return cls(question, tokens, [token.text for token in tokens], _pauses(question, tokens), [])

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
        covered = {
            at
            for entry in (self.entries if entries is None else entries)
            for at in range(entry.start, entry.end)
        }
        return [at for at in range(len(self.words)) if at not in covered]


def _pauses(question: str, tokens: Sequence[Token]) -> list[str]:
    pauses = [""]
    for before, token in pairwise(tokens):
        between = question[before.end : token.start]
        ends = any(mark in between for mark in "?!;？。") or (
            ". " in between and len(before.text) > 1 and before.text not in (*TITLES, "st", "no")
        )
        pauses.append(
            "stop"
            if ends
            else "comma"
            if any(mark in between for mark in (",", "，", "、", ":", "—", " - "))
            else ""
        )
    return pauses
