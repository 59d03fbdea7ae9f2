"""Links questions to a knowledge base so large that nearly every word is some entity's name.

There the longest name need not win. Each link has a score: an outside linker's, if it has linked the
question, or else how rare the name's words are in the training questions. The best few become
mentions, and the parser and the reranker see what share of the score each one has.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import msgspec
from msgspec import Struct

from scanner.funql.tree import Literal, call
from scanner.grounding.linker import MAX_CHARACTERS, MAX_TOKENS, Linker
from scanner.grounding.utterance import Referent, Utterance, Word
from scanner.kb.backend import Named
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.text.tokens import Token, tokenize
from scanner.text.wording import FUNCTION_WORDS

COUNTS_FILE = "word_counts.json"
MAX_LINKS = 4
_LONGEST_PART = 3
_PART = 0.01
"""What part of a name is worth, beside a whole one."""
_SHARES = (0.99, 0.9, 0.5, 0.1, 0.02, 0.004)
"""The bands of a link's share of its question's scores. A link below the last is dropped."""


class EntityLink(Struct, frozen=True):
    """An outside linker's claim that the characters from `start` to `end` name an entity."""

    start: int
    end: int
    entity: str
    score: float = 1.0


class _Proposal(Struct, frozen=True):
    start: int
    end: int
    score: float
    entity: Named
    alone: bool
    """Whether it means this entity alone, and not all that have its label."""


def word_counts(questions: Iterable[str]) -> dict[str, int]:
    """How many of the questions have each word, if more than one does."""
    counts = Counter(word for text in questions for word in dict.fromkeys(t.text for t in tokenize(text)))
    return {word: count for word, count in counts.items() if count > 1}


def linker_of(
    kb: KnowledgeBase, files: Mapping[str, bytes], given: Mapping[str, Sequence[EntityLink]] | None = None
) -> Linker:
    """The linker of a parser with these files. Only one that was trained with links can be `given` any."""
    if COUNTS_FILE not in files:
        return Linker(kb)
    return RankedLinker(kb, msgspec.json.decode(files[COUNTS_FILE], type=dict[str, int]), given)


class RankedLinker(Linker):
    def __init__(
        self,
        kb: KnowledgeBase,
        counts: Mapping[str, int],
        given: Mapping[str, Sequence[EntityLink]] | None = None,
    ) -> None:
        """`counts` come from `word_counts`. `given` has the outside links of some questions."""
        super().__init__(kb)
        self.kb, self.counts, self.given = kb, counts, given or {}
        self._most = max(counts.values(), default=1) + 1

    def link(self, question: str, knows: Callable[[str], bool] | None = None) -> Utterance:
        if len(question) > MAX_CHARACTERS or len(tokens := tokenize(question)) > MAX_TOKENS:
            return super().link(question)  # It states the limits.
        found = self._given(question, tokens) if question in self.given else self._named(tokens)
        proposals = sorted(found, key=lambda proposal: -proposal.score)
        total = sum(proposal.score for proposal in proposals)
        mentions: dict[range, list[Referent]] = {}
        for proposal in proposals[:MAX_LINKS]:
            band = next((share for share in _SHARES if proposal.score >= share * total), None)
            if band is not None:
                # A link that overlaps a better one is another reading of that mention.
                span = range(proposal.start, proposal.end)
                span = next((other for other in mentions if not set(span).isdisjoint(other)), span)
                mentions.setdefault(span, []).append(self._referent(proposal, band))
        words = {at: Word(*token) for at, token in enumerate(tokens) if not any(at in m for m in mentions)}
        for span, referents in mentions.items():
            name = " ".join(tokens[at].text for at in span)
            words[span.start] = Word(name, tokens[span[0]].start, tokens[span[-1]].end, tuple(referents))
        return Utterance(question, tuple(words[at] for at in sorted(words)))

    def _given(self, question: str, tokens: Sequence[Token]) -> Iterator[_Proposal]:
        for link in self.given[question]:
            span = [at for at, t in enumerate(tokens) if t.start < link.end and t.end > link.start]
            if span and (entity := self.kb.backend.identified(link.entity)):
                yield _Proposal(span[0], span[-1] + 1, link.score, entity, alone=True)

    def _named(self, tokens: Sequence[Token]) -> Iterator[_Proposal]:
        """Every name, or rare start or end of one. It means all its bearers: none is known as prominent."""
        texts = [token.text for token in tokens]
        for start in range(len(tokens)):
            whole = dict(self._keys(tokens, start))
            for end in range(start + 1, min(max([start + _LONGEST_PART, *whole]), len(tokens)) + 1):
                words = texts[start:end]
                if FUNCTION_WORDS.issuperset(words):
                    continue
                score = math.exp(min(sum(math.log(self._most / self.counts.get(w, 1)) for w in words), 100))
                entities = self.kb.backend.named(whole[end]) if end in whole else ()
                if not entities and FUNCTION_WORDS.isdisjoint((words[0], words[-1])):
                    longer = self.names.containing(" ".join(words))
                    if 0 < len(longer) <= MAX_LINKS:
                        entities = [entity for key in longer for entity in self.kb.backend.named(key)]
                        score *= _PART / len(longer)
                for entity in {entity.label: entity for entity in reversed(entities)}.values():
                    yield _Proposal(start, end, score, entity, alone=False)

    def _referent(self, proposal: _Proposal, band: float) -> Referent:
        entity = proposal.entity
        constructor = self.kb.schema.constructor(entity.classes[0])
        everyone = call(constructor, Literal(entity.label))
        form = self.kb.constant(entity, constructor) if proposal.alone else everyone
        return Referent(constructor, form, (f"link {band}",))
