"""A model with the grammar parser, to save in a folder."""

from collections.abc import Mapping, Sequence

from scanner.data.examples import Example
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers import loading
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.model import Model
from scanner.parsers.taught.lessons import Lessons
from scanner.training.perceptron import train_grammar
from scanner.training.taught import taught_examples


def train_grammar_model(
    kb: KnowledgeBase, lexicons: Mapping[str, bytes], examples: Sequence[Example], lessons: Lessons, seed: int
) -> Model:
    """With no examples and no taught questions, it keeps its default weights."""
    parser = train_grammar(GrammarParser(kb, lexicons), [*examples, *taught_examples(lessons, kb)], seed)
    return Model(loading.grammar(kb, parser.files()), kb, {"seed": seed, "examples": len(examples)})
