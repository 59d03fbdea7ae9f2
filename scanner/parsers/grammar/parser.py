"""The grammar parser, from a question to ranked candidates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from scanner.errors import DataError
from scanner.grounding.linker import MAX_CHARACTERS, MAX_TOKENS
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.grammar import entries
from scanner.parsers.grammar.chart import Chart
from scanner.parsers.grammar.explanation import as_read, corrected, explain, unplaced
from scanner.parsers.grammar.gaps import find_gaps, orderings
from scanner.parsers.grammar.joins import Graph
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Phrase, Rank
from scanner.parsers.grammar.placing import Placer
from scanner.parsers.grammar.preprocessor import Preprocessor
from scanner.parsers.grammar.reranker import EXECUTED, Reading, rerank, with_confidences
from scanner.parsers.grammar.rules import GRAMMAR
from scanner.parsers.grammar.search import PLACED, search
from scanner.parsers.grammar.sentence import Sentence
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import DEFAULTS, Weights
from scanner.parsers.model import Executed
from scanner.parsers.parser import Candidate, Interpretation

WEIGHTS = "grammar.json"
MIN_CONFIDENCE = 0.3
_MIN_ALTERNATIVE = 0.002


class GrammarParser:
    """`files` may hold trained weights, as `grammar.json`, and lexicons, whose names end in `lexicon.tsv`."""

    name = "grammar"

    def __init__(self, kb: KnowledgeBase, files: Mapping[str, bytes] = {}) -> None:
        self.kb, self._files = kb, files
        self.weights = Weights(DEFAULTS)
        if WEIGHTS in files:
            self.weights.update(msgspec.json.decode(files[WEIGHTS], type=dict[str, float]))
        self.lexicon = Lexicon(Graph(kb))
        self.preprocessor = Preprocessor(self.lexicon)
        for name in sorted(name for name in files if name.endswith(entries.SUFFIX)):
            try:
                entries.add_entries(self.preprocessor, self.weights, name, files[name].decode("utf-8-sig"))
            except UnicodeDecodeError:
                raise DataError(f"{name} is not UTF-8 text: save it as UTF-8") from None

    def knows(self, word: str) -> bool:
        """Always: this parser weighs misspelled names against its other readings itself."""
        return True

    def files(self) -> Mapping[str, bytes]:
        changed = {
            name: weight for name, weight in sorted(self.weights.items()) if weight != DEFAULTS.get(name, 0.0)
        }
        return {**self._files, WEIGHTS: msgspec.json.encode(changed)}

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        return [
            self._interpret(utterance, limit) if utterance.words else Interpretation(utterance)
            for utterance in utterances
        ]

    def states(self, sentence: Sentence) -> tuple[list[State], list[int]]:
        """The complete readings before reranking; failing any, the tokens that stood in the way."""
        gaps = find_gaps(sentence, self.weights)
        ordered = [
            Phrase(
                first.start,
                end,
                Category.CONDITION,
                tuple(replace(s, rank=Rank(s.high)) for s in first.senses),
                ("ordering",),
                operator="order",
            )
            for first, end in orderings(sentence.entries)
            if first.senses
        ]
        chart = Chart(GRAMMAR, self.lexicon, self.weights, [*sentence.entries, *ordered], gaps)
        opening = {entry.operator for entry in sentence.entries if entry.start == 0}
        yes_no = "yes_no" in opening and "ask" not in opening
        is_all = any(
            e.start == 1 and (e.operator == "each" or "listing" in e.features) for e in sentence.entries
        )
        start = State(yes_no=yes_no, cues=frozenset(["every"] * (yes_no and is_all)))
        states, furthest = search(chart, gaps, Placer(self.lexicon, self.weights), self.weights, start)
        whole = [p for found in chart.ending for p in found if p.category in PLACED]
        loose = sentence.uncovered([*whole, *(part for found in gaps for gap in found for part in gap.parts)])
        loose = [at for at in loose if not self.lexicon.wording.operators.get(sentence.words[at])] or loose
        return states, [] if states else loose or [furthest][: len(sentence.words) - furthest]

    def readings(self, question: str, count: int = EXECUTED) -> list[Reading]:
        """Up to `count` readings, best first, however unlikely."""
        sentence = self.preprocessor.read(question[:MAX_CHARACTERS])
        if sentence.uncovered() or not 0 < len(sentence.words) <= MAX_TOKENS:
            return []
        return rerank(self.lexicon, self.weights, self.states(sentence)[0], count)

    def believed(self, readings: Sequence[Reading]) -> list[Reading]:
        """One reading for each answer, with its confidence; none if the best is too doubtful to give."""
        ranked = with_confidences(readings, self.weights)
        return ranked if ranked and ranked[0].confidence >= MIN_CONFIDENCE else []

    def _interpret(self, utterance: Utterance, limit: int) -> Interpretation:
        sentence = self.preprocessor.read(utterance.question, utterance.words)
        if unknown := sentence.uncovered():
            return Interpretation(utterance, unplaced=[sentence.typed(at, at + 1) for at in unknown])
        states, loose = self.states(sentence)
        found = rerank(self.lexicon, self.weights, states, max(limit, EXECUTED))
        readings = self.believed(found)
        if not readings:
            return Interpretation(
                utterance, unplaced=unplaced(sentence, found[0].state if found else None, loose)
            )
        best, *others = readings
        told = (best.form, best.confidence, *explain(best.form, best.state, sentence, self.kb.language))
        candidates = [Executed(*told, result=best.result) if best.result else Candidate(*told)]
        candidates += [
            Candidate(other.form, other.confidence)
            for other in others
            if other.confidence >= _MIN_ALTERNATIVE or limit > EXECUTED
        ]
        return Interpretation(
            as_read(sentence, best.state, self.preprocessor.mentions.referents),
            candidates[:limit],
            corrected=corrected(sentence, best.state),
        )
