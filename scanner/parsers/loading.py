"""From a parser's name and files to the parser. Each is imported when it is needed."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any

from scanner.config.parsers import SEQUENCE_PARSERS
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Model
from scanner.parsers.parser import Parser

RERANKER_FILE = "reranker.json"
GRAMMAR_PREFIX = "grammar-"
"""What the names of the grammar parser's files start with, in a combined model."""


def two_stage(kb: KnowledgeBase, files: Mapping[str, bytes]) -> Parser:
    from scanner.parsers.two_stage.parser import TwoStageParser

    parser = TwoStageParser(files, kb.language, kb)
    if RERANKER_FILE not in files:
        return parser
    from scanner.parsers.reranked import RerankedParser

    return RerankedParser.load(parser, kb, files[RERANKER_FILE])


def grammar(kb: KnowledgeBase, files: Mapping[str, bytes]) -> Parser:
    from scanner.parsers.chinese.parser import WithChinese
    from scanner.parsers.grammar.parser import GrammarParser

    return WithChinese(GrammarParser(kb, files), kb)


def combined(kb: KnowledgeBase, files: Mapping[str, bytes]) -> Parser:
    from scanner.parsers.combined import CombinedParser

    return CombinedParser(kb, files)


PARSERS: dict[str, Callable[[KnowledgeBase, Mapping[str, bytes]], Parser]] = {
    "scanner": two_stage,
    "grammar": grammar,
    "scanner+grammar": combined,
}

MODELS = {
    **dict.fromkeys(SEQUENCE_PARSERS, "scanner.parsers.sequences.model:load"),
    "slots": "scanner.parsers.slots.model:load",
    "graph": "scanner.parsers.graph.model:load",
}
"""Parsers that may do without a KB: functions from the name, the KB or None, the files and the record of
training to a model."""


def model_of(name: str, kb: KnowledgeBase, files: Mapping[str, bytes], training: dict[str, Any]) -> Model:
    if name in MODELS:
        return resolve_name(MODELS[name])(name, kb if kb.schema.classes else None, files, training)
    return Model(PARSERS[name](kb, files), kb, training)


def with_lexicons(name: str, files: Mapping[str, bytes], lexicons: Mapping[str, bytes]) -> dict[str, bytes]:
    """A saved parser's files, with the lexicons of an updated KB in place of its own."""
    prefix = GRAMMAR_PREFIX if PARSERS[name] is combined else ""
    return {**files, **{prefix + file: content for file, content in lexicons.items()}}
