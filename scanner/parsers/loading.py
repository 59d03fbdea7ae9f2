"""From a parser's name and files to the parser. Each is imported when it is needed."""

from collections.abc import Callable, Mapping

from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.parser import Parser


def two_stage(kb: KnowledgeBase, files: Mapping[str, bytes]) -> Parser:
    from scanner.parsers.two_stage.parser import TwoStageParser

    return TwoStageParser(files, kb.language)


def grammar(kb: KnowledgeBase, files: Mapping[str, bytes]) -> Parser:
    from scanner.parsers.chinese.parser import WithChinese
    from scanner.parsers.grammar.parser import GrammarParser

    return WithChinese(GrammarParser(kb, files), kb)


PARSERS: dict[str, Callable[[KnowledgeBase, Mapping[str, bytes]], Parser]] = {
    "scanner": two_stage,
    "grammar": grammar,
}
