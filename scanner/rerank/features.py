"""What the reranker sees of a reading.

*Lexical* features pair the question's words with the form's symbols, and are many. *General* ones are
few: the parser's score, the links' scores, word overlap, embedding similarity and, if allowed, the
answer's size and type. A mention's own words are in neither, so nothing is learned about one entity.
"""

import math
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form, subforms
from scanner.grounding.utterance import Utterance
from scanner.kb.denotation import QueryResult
from scanner.rerank.linear import PARSER
from scanner.text.embeddings import Vectors, embedder
from scanner.text.english import stem
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS
from scanner.transition.symbols import symbol_of

LEXICAL = "lexical"
_MENTION = "@"
_SIZES = (0, 1, 2, 4, 10, 50)
_SAME_START = 4
_FUNCTION_STEMS = frozenset(map(stem, FUNCTION_WORDS))


class Label(NamedTuple):
    text: str
    stems: list[str]
    ending: set[str]
    """The starts of the last two words of the symbol's name, which say most about its values."""


class Describer:
    def __init__(self, language: Language) -> None:
        self.language, self.label = language, cache(self._label)

    def _label(self, name: str, arity: int) -> Label:
        words = list(dict.fromkeys(name_key(symbol_of(name, arity, self.language).label or name).split()))
        ending = [stem(word)[:_SAME_START] for word in name.split("_") if len(word) > 1][-2:]
        return Label(" ".join(words), list(map(stem, words)), set(ending))


class Question:
    def __init__(self, utterance: Utterance, describer: Describer) -> None:
        self._describer = describer
        self._text = " ".join("x" if word.referents else word.text for word in utterance.words)
        self._referents = {r.form: r for word in utterance.words for r in word.referents}
        words = [_MENTION if word.referents else stem(word.text) for word in utterance.words]
        self._opening = " ".join(words[:1])
        self._words = list(dict.fromkeys(word for word in words if word != _MENTION))
        self._phrases = ["", *self._words, *map(" ".join, pairwise(["^", *words, "$"]))]
        self._content = [word for word in self._words if word not in _FUNCTION_STEMS]

    def lexical(self, form: Form) -> dict[str, float]:
        symbols, labels = self._symbols(form)
        parts = dict.fromkeys([*(symbol.name for symbol in symbols), " ".join(s.name for s in symbols)])
        pairs = [f"{phrase}>{part}" for phrase in self._phrases for part in parts]
        pairs += [f"{word}~{label}" for word in ("", *self._words) for label in labels]
        return dict.fromkeys(pairs, 0.3) | self._overlap(form, symbols, labels)

    def general(self, form: Form, confidence: float, lexical: float) -> dict[str, float]:
        symbols, labels = self._symbols(form)
        scores = {PARSER: math.log(max(confidence, 1e-12)), LEXICAL: lexical, "symbols": len(symbols)}
        return scores | self._similarity(symbols) | self._overlap(form, symbols, labels)

    def of_answer(self, form: Form, result: QueryResult) -> dict[str, float]:
        size = f"size {next((most for most in _SIZES if len(result.answer) <= most), 'more')}"
        sorts = self._describer.language.type_of(form).values
        return dict.fromkeys([size, f"{self._opening}>{size}", f"{self._opening}>type {sorts:x}"], 1.0)

    def constants(self, form: Form) -> list[Form]:
        return [part for part in subforms(form) if part in self._referents]

    def _symbols(self, form: Form) -> tuple[list[Call], list[str]]:
        """The form's inner nodes below `answer`, and the words of their labels."""
        is_leaf = self._describer.language.is_leaf
        symbols = [part for part in subforms(form) if isinstance(part, Call) and not is_leaf(part)][1:]
        labels = (word for part in symbols for word in self._label(part).stems)
        return symbols, list(dict.fromkeys(labels))

    def _label(self, symbol: Call) -> Label:
        return self._describer.label(symbol.name, len(symbol.args))

    @cached_property
    def _vector(self) -> Vectors | None:
        model = embedder()
        return model.embed([self._text])[0] if model else None

    def _similarity(self, symbols: list[Call]) -> dict[str, float]:
        if self._vector is None or not symbols or not (model := embedder()):
            return {}
        total = model.embed([self._label(symbol).text for symbol in symbols]).sum(0)
        return {"similarity": 10 * float(self._vector @ total / np.linalg.norm(total))}

    def _overlap(self, form: Form, symbols: list[Call], labels: list[str]) -> dict[str, float]:
        """The words that question and form share, and what is known of the mentions that the form uses."""
        starts = {label[:_SAME_START] for label in labels}
        shared = sum(word in labels for word in self._content)
        ending = self._label(symbols[0]).ending if symbols else set()
        constants = self.constants(form)
        return {
            "shared words": shared,
            "any shared word": min(shared, 1),
            "shared starts": sum(word[:_SAME_START] in starts for word in self._content) - shared,
            "shared ending": sum(word[:_SAME_START] in ending for word in self._content),
            "mentions": len(constants),
        } | {f"@{name}": 1.0 for constant in constants for name in self._referents[constant].subjects}
