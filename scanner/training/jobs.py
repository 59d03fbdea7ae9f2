"""What `train` does for each parser that it can be asked for. Only the networks import PyTorch."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from scanner.config import Config, Progress
from scanner.data.examples import Example
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Model
from scanner.parsers.taught.lessons import Lessons
from scanner.training.grammar import train_grammar_model
from scanner.training.taught import learnable, taught_examples


class Job(NamedTuple):
    kb: KnowledgeBase
    lexicons: Mapping[str, bytes]
    examples: Sequence[Example]
    lessons: Lessons
    own_kb: bool
    """Whether it is the user's KB and not a data set's, so that questions are synthesised."""
    config: Config
    seed: int
    progress: Progress


def _grammar(job: Job) -> Model:
    return train_grammar_model(job.kb, job.lexicons, job.examples, job.lessons, job.seed)


def _scanner(job: Job) -> Model:
    from scanner.training.combined import train_combined
    from scanner.training.reranking import train_reranked

    if not job.own_kb or job.config.training.open_domain or job.config.rerank.beam:
        return train_reranked(job.kb, job.examples, job.config, job.seed, job.progress)
    examples = [*job.examples, *learnable(taught_examples(job.lessons, job.kb), job.kb)]
    return train_combined(job.kb, examples, _grammar(job).parser, job.config, job.seed, job.progress)


def _two_stage(job: Job) -> Model:
    model = _scanner(job)
    return Model(getattr(model.parser, "neural", model.parser), job.kb, model.training)


TRAINERS: dict[str, Callable[[Job], Model]] = {
    "scanner": _scanner,
    "two-stage": _two_stage,
    "grammar": _grammar,
}
