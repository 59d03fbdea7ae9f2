"""The two-stage parser beside the same network in DyNet, on GeoQuery. Needs the `benchmark` extra.

python -m experiments.speed [--epochs 20]

Both sides get the same weights, linker, type masks and beam search. DyNet stops at the finished
hypotheses; `parse` goes on to check the words and build both trees, and `ask` executes the form too.
"Default" adds Scanner's second, wider search for the questions that the first one leaves unplaced.
"""

import argparse
import copy
import gc
import math
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

from msgspec.structs import replace

import scanner
from experiments.dynet_baseline import Baseline, Graph
from experiments.timing import seconds, timed
from scanner.config import Config, SearchConfig, TrainingConfig
from scanner.data.datasets import read_data_set
from scanner.parsers.model import Model
from scanner.parsers.two_stage.parser import TwoStageParser
from scanner.training.corpus import Corpus
from scanner.training.loop import seeded
from scanner.training.train import train_network
from scanner.transition.search import beam_search

DEFAULT = SearchConfig(min_confidence=0.005)
PRUNED = replace(DEFAULT, wide_beam=0)
UNPRUNED = SearchConfig(margin=1000, min_confidence=1e-12, wide_beam=0)
ROUNDS = 5


def profile(model: Model, two_stage: TwoStageParser, questions: list[str]) -> None:
    """Where the processor time of `parse` goes. ONNX Runtime's part is beyond the reach of Python."""
    spent: Counter[str] = Counter()

    def counted(name: str, job: Callable[..., object]) -> Callable[..., object]:
        def run(*arguments: object) -> object:
            started, result = time.thread_time(), job(*arguments)
            spent[name] += time.thread_time() - started
            return result

        return run

    graphs = two_stage.network.graphs
    graphs |= {name: counted(f"ONNX {name}", graphs[name]) for name in ("encode", "step")}
    model.linker.link = counted("linker", model.linker.link)
    for name, job in {"parse": lambda q: list(map(model.parse, q)), "parse_many": model.parse_many}.items():
        gc.collect()
        spent.clear()
        started = time.process_time()
        job(questions)
        spent["other Python"] = time.process_time() - started - spent.total()
        print(f"  {name}:", ", ".join(f"{part} {1000 * t / len(questions):.2f}" for part, t in spent.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--epochs", type=int, default=20)
    config = Config(training=TrainingConfig(epochs=parser.parse_args().epochs, refit=0), search=DEFAULT)
    kb, data = scanner.open_kb("geoquery"), read_data_set("geoquery")
    corpus = Corpus(kb, data.train, [], config.training, seed=0)

    ours = {}
    for threads in (2, 1):
        own = replace(config, training=replace(config.training, threads=threads))
        (trainee, _), took = timed(partial(train_network, corpus, own, seed=0, progress=False))
        ours[threads] = config.training.epochs * len(corpus.epoch()) / took
    learner = Baseline(trainee.network, trainee.inputs, replace(config.training, learning_rate=0.001))
    epoch = corpus.epoch()
    theirs = len(epoch) / seconds(
        lambda: [learner.learn(trainee.inputs.question(d.utterance), d) for d in epoch]
    )
    for threads, rate in ours.items():
        print(f"training, examples/s: {threads} threads {rate:.0f}, DyNet {theirs:.0f}: {rate / theirs:.1f}x")
    with seeded(0, threads=1):
        batches, making = timed(lambda: [make() for make in trainee.batches(epoch)])
        network = copy.deepcopy(trainee.network).train()
        passes = seconds(lambda: [network(batch)[0].backward() for batch in batches])
    print(
        f"  alone: making batches {len(epoch) / making:.0f}, PyTorch's two passes {len(epoch) / passes:.0f}"
    )

    baseline = Baseline(trainee.network, trainee.inputs, config.training)
    for derivation in corpus.given[:100]:
        loss = baseline.loss(
            trainee.inputs.question(derivation.utterance), derivation, training=False
        ).value()
        assert math.isclose(loss, trainee.network(trainee.batch([derivation]))[0].item(), abs_tol=1e-3)
    baseline.freeze()
    two_stage = TwoStageParser(trainee.files(corpus.attested), kb.language)
    model = Model(two_stage, kb)
    # Scanner refuses a question with an unknown word at once, which would flatter it.
    questions = [
        example.question
        for example in data.test
        if not two_stage.coverage.in_known_words(model.linker.link(example.question))[1]
    ]

    def dynet(search: SearchConfig) -> None:
        for question in questions:
            graph = Graph(baseline, trainee.inputs.question(model.linker.link(question)))
            beam_search(
                [corpus.system.start()], graph, search.beam, search.margin, math.log(search.min_confidence)
            )

    print(f"ms a question, the median of {ROUNDS} rounds over {len(questions)} questions, at beam 5:")
    for name, search in {"unpruned": UNPRUNED, "pruned": PRUNED, "default": DEFAULT}.items():
        two_stage.search = search
        jobs = {
            "DyNet": lambda search=search: dynet(search),
            "parse": lambda: list(map(model.parse, questions)),
            "parse_many": lambda: model.parse_many(questions),
            "ask": lambda: list(map(model.ask, questions)),
            "ask_many": lambda: model.ask_many(questions),
        }
        rounds = [[seconds(job) for job in jobs.values()] for _ in range(ROUNDS)]
        times = [1000 * statistics.median(column) / len(questions) for column in zip(*rounds, strict=True)]
        print(
            f"  {name}:",
            ", ".join(f"{job} {t:.2f} ({times[0] / t:.1f}x)" for job, t in zip(jobs, times, strict=True)),
        )

    print("processor ms a question, by part:")
    profile(model, two_stage, questions)

    with TemporaryDirectory() as folder:
        model.save(folder)
        command = [sys.executable, "-m", "scanner", "ask", "--model", folder, questions[0]]
        runs = [seconds(lambda: subprocess.run(command, capture_output=True, check=True)) for _ in range(10)]
    print(f"scanner ask, the whole process: {statistics.median(runs):.2f} s")


if __name__ == "__main__":
    main()
