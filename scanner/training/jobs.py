"""What `train` does for each parser that it can be asked for. Only the networks import PyTorch."""

from scanner.config.parsers import SEQUENCE_PARSERS
from scanner.parsers.model import Model
from scanner.training.grammar import train_grammar_model
from scanner.training.request import Job, Request
from scanner.training.taught import learnable, taught_examples

TRAINERS = {
    "scanner": "scanner.training.jobs:scanner",
    "two-stage": "scanner.training.jobs:two_stage",
    "grammar": "scanner.training.jobs:grammar",
    **dict.fromkeys(SEQUENCE_PARSERS, "scanner.training.sequences.job:train"),
    "slots": "scanner.training.slots.job:train",
    "graph": "scanner.training.graph.job:train",
}
"""Each is a function from a `Request` to a `Model`."""


def grammar(request: Request) -> Model:
    return _grammar(request.job())


def scanner(request: Request) -> Model:
    return _network(request.job(), with_grammar=True)


def two_stage(request: Request) -> Model:
    return _network(request.job(), with_grammar=False)


def _network(job: Job, with_grammar: bool) -> Model:
    from scanner.training.combined import combined, train_with_synthesis
    from scanner.training.reranking import train_reranked

    if not job.own_kb or job.config.training.open_domain or job.config.rerank.beam:
        return train_reranked(job.kb, job.examples, job.config, job.seed, job.progress)
    grammar = _grammar(job).parser if with_grammar else None
    examples = [*job.examples, *learnable(taught_examples(job.lessons, job.kb), job.kb)]
    neural = train_with_synthesis(job.kb, examples, job.config, job.seed, job.progress)
    return combined(neural, grammar) if grammar else neural


def _grammar(job: Job) -> Model:
    return train_grammar_model(job.kb, job.lexicons, job.examples, job.lessons, job.seed)
