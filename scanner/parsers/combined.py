"""The two-stage parser and the grammar parser, with their candidates ranked together.

The network is precise on wording that it was trained on and refuses the rest; the grammar reads much
more, less surely. Their forms differ even when they mean the same, so votes are pooled by answer.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scanner.errors import ScannerError
from scanner.funql.tree import Call, Form
from scanner.grounding.utterance import Utterance
from scanner.kb.denotation import QueryResult
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers import loading
from scanner.parsers.model import Executed
from scanner.parsers.parser import Candidate, Interpretation, Parser
from scanner.parsers.two_stage.parser import TwoStageParser

MIXTURE = "mixture.json"
_POOLED = 4
"""How many candidates of each parser are pooled."""


class Mixture(Struct, frozen=True):
    neural: float = 0.45
    """The network's share of the vote."""
    sure: float = 0.9
    """From this confidence on, the network answers alone, which spares the grammar's time."""


def combined_files(
    neural: Mapping[str, bytes], grammar: Mapping[str, bytes], mixture: Mixture
) -> dict[str, bytes]:
    prefixed = {loading.GRAMMAR_PREFIX + name: content for name, content in grammar.items()}
    return {**neural, **prefixed, MIXTURE: msgspec.json.encode(mixture)}


class CombinedParser:
    name = "scanner+grammar"

    def __init__(self, kb: KnowledgeBase, files: Mapping[str, bytes]) -> None:
        self.kb, self._files = kb, files
        self.mixture = msgspec.json.decode(files[MIXTURE], type=Mixture)
        self.neural = TwoStageParser(files, kb.language, kb, alone=False)
        self.knows = self.neural.knows

    @cached_property
    def grammar(self) -> Parser:
        own = {
            n.removeprefix(loading.GRAMMAR_PREFIX): content
            for n, content in self._files.items()
            if n.startswith(loading.GRAMMAR_PREFIX)
        }
        return loading.grammar(self.kb, own)

    def files(self) -> Mapping[str, bytes]:
        return self._files

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        results = self.neural.interpret(utterances, max(limit, _POOLED))
        for number, (utterance, neural) in enumerate(zip(utterances, results, strict=True)):
            if not (neural.candidates and self._is_sure(neural.candidates[0])):
                (grammar,) = self.grammar.interpret([utterance], max(limit, _POOLED))
                results[number] = self._pooled(neural, grammar)
        return [replace(result, candidates=result.candidates[:limit]) for result in results]

    def _is_sure(self, candidate: Candidate) -> bool:
        """A form that only repeats a name answers nothing, however likely it is."""
        (asked,) = candidate.form.args if isinstance(candidate.form, Call) else (candidate.form,)
        return candidate.confidence >= self.mixture.sure and not self.kb.language.is_leaf(asked)

    def _pooled(self, neural: Interpretation, grammar: Interpretation) -> Interpretation:
        if not (neural.candidates or grammar.candidates):
            # A word that either parser could place is not what stood in the way.
            both = [word for word in neural.unplaced if word in grammar.unplaced]
            return replace(neural, unplaced=both or grammar.unplaced or neural.unplaced)
        if not (neural.candidates and grammar.candidates):
            return neural if neural.candidates else grammar
        distinct = {candidate.form: candidate for candidate in (*neural.candidates, *grammar.candidates)}
        results = {form: self._result(candidate) for form, candidate in distinct.items()}
        answers = {form: _denotation(form, result) for form, result in results.items()}
        votes: dict[str, float] = {}
        spokesman: dict[str, Candidate] = {}
        for interpretation, share in ((neural, self.mixture.neural), (grammar, 1 - self.mixture.neural)):
            for candidate in interpretation.candidates:
                answer = answers[candidate.form]
                votes[answer] = votes.get(answer, 0) + share * candidate.confidence
                spokesman.setdefault(answer, candidate)
        # Only a parser's best candidate has its trees, so the winner is one of those two.
        winner = max((neural, grammar), key=lambda each: votes[answers[each.candidates[0].form]])
        won = answers[winner.candidates[0].form]
        best = replace(winner.candidates[0], confidence=min(votes[won], 1))
        if (result := results[best.form]) is not None:
            best = Executed.of(best, result)
        others = sorted((answer for answer in votes if answer != won), key=lambda answer: -votes[answer])
        rest = [Candidate(spokesman[answer].form, min(votes[answer], votes[won])) for answer in others]
        return replace(winner, candidates=[best, *rest])

    def _result(self, candidate: Candidate) -> QueryResult | None:
        try:
            return candidate.result if isinstance(candidate, Executed) else self.kb.query(candidate.form)
        except ScannerError:
            return None


def _denotation(form: Form, result: QueryResult | None) -> str:
    """What a form's answer is known by. Empty answers agree too easily to count as the same."""
    return repr(result.ids) if result is not None and result.ids else str(form)
