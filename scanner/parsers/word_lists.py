"""A parser made of typed word lists alone. It finds a query's terms and their types, and knows no facts."""

from collections.abc import Iterable
from typing import Any

from scanner.funql.tree import Call, Literal
from scanner.grounding.utterance import DATE, NUMBER, Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.answer import Parse, Segment
from scanner.parsers.model import Refusal
from scanner.parsers.structure import StructureModel
from scanner.text.tokens import tokenize

NAME = "lists"


class WordListModel(StructureModel):
    """The linker does all the work."""

    def __init__(self, kb: KnowledgeBase, training: dict[str, Any] | None = None) -> None:
        super().__init__(NAME, kb, {}, training)
        self._types = {
            kb.schema.constructor(name): entry.words[0] for name, entry in kb.schema.classes.items()
        }

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        """A parse's score is the share of the text's tokens that are in its segments."""
        return [self._parse(found.utterance, refusal) for found, refusal in self._interpret(texts, 1)]

    def _parse(self, utterance: Utterance, refusal: Refusal | None) -> Parse:
        text = utterance.question
        segments: list[Segment] = []
        frame: dict[str, list[str]] = {}
        for word in utterance.words:
            terms = {
                self._types[referent.symbol]: str(term.value)
                for referent in word.referents
                if referent.symbol not in (NUMBER, DATE)
                and isinstance(referent.form, Call)
                and isinstance(term := referent.form.args[0], Literal)
            }
            if terms:
                segments.append(Segment(utterance.typed(word), word.start, word.end, tuple(terms)))
            for kind, found in terms.items():
                frame.setdefault(kind, []).append(found)
        if not segments:
            message = refusal.message if refusal and not utterance.words else "found none of the listed terms"
            return Parse(text=text, status="not_understood", message=message)
        score = sum(len(tokenize(segment.text)) for segment in segments) / len(tokenize(text))
        return Parse(text=text, status="answered", score=score, segments=segments, frame=frame)
