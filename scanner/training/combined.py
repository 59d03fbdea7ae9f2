"""Trains a model for a user's own KB: the two-stage parser and the grammar parser, ranked together."""

from collections.abc import Sequence

from scanner.config import Config, Progress
from scanner.data.examples import Example
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.combined import CombinedParser, Mixture, combined_files
from scanner.parsers.model import Model
from scanner.parsers.parser import Parser
from scanner.training.synthesis.questions import synthesise
from scanner.training.train import MANY_EXAMPLES, train_model

_SYNTHESISED_PER_EXAMPLE = 40
"""How many synthesised questions a real example is worth."""


def train_with_synthesis(
    kb: KnowledgeBase, examples: Sequence[Example], config: Config, seed: int, progress: Progress
) -> Model:
    return train_model(kb, examples, synthesised(kb, examples, config, seed), config, seed, progress)


def synthesised(kb: KnowledgeBase, examples: Sequence[Example], config: Config, seed: int) -> list[Example]:
    """The questions to learn beside these examples."""
    most = config.training.synthesised
    count = max(most - _SYNTHESISED_PER_EXAMPLE * len(examples), most // 8)
    return synthesise(kb, count, seed)


def combined(neural: Model, grammar: Parser) -> Model:
    """`grammar` has the user's lexicons, and any weights learned from the examples."""
    mixture = Mixture(neural=0.7, sure=0.7) if neural.training["examples"] >= MANY_EXAMPLES else Mixture()
    files = combined_files(neural.parser.files(), grammar.files(), mixture)
    return Model(CombinedParser(neural.kb, files), neural.kb, neural.training)
