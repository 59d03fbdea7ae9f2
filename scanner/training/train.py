"""From examples, a knowledge base and settings to a model."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from scanner.config import Config, Progress, TrainingConfig
from scanner.config import record as record_of
from scanner.data.examples import Example
from scanner.grounding.linker import Linker
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Model
from scanner.parsers.two_stage.parser import TwoStageParser
from scanner.training.corpus import Corpus
from scanner.training.loop import Check, fit, reporter, seeded
from scanner.training.synthesis.questions import synthesise
from scanner.training.two_stage import Trainee

_USUAL_PASSES = 75_000
"""Unless the config sets the epochs, they are chosen so that training sees about this many examples."""
_MIN_EPOCHS, _MAX_EPOCHS = 3, 200
_MIN_CONFIDENCE = (0.2, 0.005)
"""With few real examples and with many. Synthesis covers its own wording well, so doubt there means more."""
MANY_EXAMPLES = 100
"""With this many, the network has met the users' own wording."""


def with_min_confidence(
    config: Config, examples: Sequence[Example], synthetic: Sequence[Example] = ()
) -> Config:
    if config.search.min_confidence is not None:
        return config
    real = len(examples) >= (MANY_EXAMPLES if synthetic else 1)
    return replace(config, search=replace(config.search, min_confidence=_MIN_CONFIDENCE[real]))


def keeps_dev(config: TrainingConfig) -> bool:
    """Whether training leaves alone all of the slice that stands in for a dev part."""
    return not config.refit and config.held_out >= TrainingConfig().held_out


def epochs_for(size: int, config: Config) -> int:
    """How many epochs of `size` examples to train for."""
    return config.training.epochs or min(max(round(_USUAL_PASSES / max(size, 1)), _MIN_EPOCHS), _MAX_EPOCHS)


def train_model(
    kb: KnowledgeBase,
    examples: Sequence[Example],
    synthetic: Sequence[Example],
    config: Config,
    seed: int,
    progress: Progress,
    linker: Linker | None = None,
) -> Model:
    """The two-stage parser alone. A data set that gives its own entity links brings its `linker`."""
    synthetic = synthetic or synthesise(kb, round(config.training.from_schema * len(examples)), seed)
    config = with_min_confidence(config, examples, synthetic)
    corpus = Corpus(kb, examples, synthetic, config.training, seed, linker, progress is True)
    trainee, check = train_network(corpus, config, seed, progress)
    parser = TwoStageParser(trainee.files(corpus.attested), kb.language, kb)
    record = {
        "seed": seed,
        "examples": len(examples),
        "skipped": sum(map(len, corpus.skipped.values())),
        "without_form": corpus.without_form,
        "synthesised": len(synthetic),
        "held_out": len(corpus.held_out),
        "held_out_exact_match": check and round(100 * check.accuracy, 1),
        "refitted": not (corpus.holds_examples_out and keeps_dev(config.training)),
        "config": record_of(config),
    }
    model = Model(parser, kb, record)
    model.linker = linker or model.linker
    return model


def train_network(
    corpus: Corpus, config: Config, seed: int, progress: Progress
) -> tuple[Trainee, Check | None]:
    """Choose the weights on the held-out examples; then, since real examples are scarce, learn those too."""
    settings, size = config.training, len(corpus.epoch())
    epochs = epochs_for(size, config)
    with seeded(seed, settings.threads):
        trainee = Trainee(corpus.system, corpus.attested, config, seed)
        network, batches = trainee.network, trainee.batches
        steps = epochs * trainee.steps(size)
        more = round(settings.refit * steps) if corpus.holds_examples_out else 0
        with reporter(progress, steps + more) as report:
            held_out = [make() for make in batches(corpus.held_out)]
            check = fit(network, lambda: batches(corpus.epoch()), steps, held_out, settings, report)
            if more:
                gentler = replace(settings, learning_rate=settings.learning_rate / 2)
                fit(network, lambda: batches(corpus.epoch() + corpus.held_out * 2), more, [], gentler, report)
    return trainee, check
