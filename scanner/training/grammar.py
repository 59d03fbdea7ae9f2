"""A model with the grammar parser, to save in a folder."""

import time
from collections.abc import Mapping, Sequence

from scanner.data.examples import Example
from scanner.errors import DataError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers import loading
from scanner.parsers.model import Model
from scanner.parsers.taught.lessons import Lessons


def train_grammar_model(
    kb: KnowledgeBase, lexicons: Mapping[str, bytes], examples: Sequence[Example], lessons: Lessons, seed: int
) -> Model:
    """With no examples, it keeps its default weights."""
    started = time.perf_counter()
    if examples:
        raise DataError("the grammar parser cannot be trained on examples in this version")
    record = {"seed": seed, "examples": len(examples), "seconds": round(time.perf_counter() - started, 1)}
    return Model(loading.grammar(kb, lexicons), kb, record)
