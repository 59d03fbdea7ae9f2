"""A parser of English, given Chinese questions in English order. Other questions reach it untouched."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.parser import Interpretation, Parser

if TYPE_CHECKING:
    from scanner.parsers.chinese.reader import ChineseReader


class WithChinese:
    def __init__(self, parser: Parser, kb: KnowledgeBase) -> None:
        self.name, self.parser, self._kb = parser.name, parser, kb

    @cached_property
    def _reader(self) -> ChineseReader:
        from scanner.parsers.chinese.reader import ChineseReader  # English need not wait for its tables.

        return ChineseReader(self.parser, self._kb)

    def knows(self, word: str) -> bool:
        return self.parser.knows(word)

    def files(self) -> Mapping[str, bytes]:
        return self.parser.files()

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        results = {at: found for at, each in enumerate(utterances) if (found := self._chinese(each, limit))}
        others = iter(
            self.parser.interpret([u for at, u in enumerate(utterances) if at not in results], limit)
        )
        return [results.get(at) or next(others) for at in range(len(utterances))]

    def _chinese(self, utterance: Utterance, limit: int) -> Interpretation | None:
        has_han = any("\u3400" <= character <= "\u9fff" for character in utterance.question)
        return self._reader.interpret(utterance, limit) if has_han and utterance.words else None
