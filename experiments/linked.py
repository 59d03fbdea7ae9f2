"""What the experiments on data sets with entity links share."""

import argparse
import resource
import time
from collections.abc import Sequence
from pathlib import Path

import scanner
from scanner.data.datasets import read_data_set
from scanner.data.defaults import settings
from scanner.data.examples import Example, hold_out, links_of
from scanner.evaluation.report import Report, score
from scanner.grounding.ranked_linker import linker_of
from scanner.parsers.model import Model
from scanner.parsers.reranked import RerankedParser
from scanner.training.reranking import train_reranked


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dev", action="store_true", help="score a fifth of train, to choose settings")
    parser.add_argument("--size", type=int, help="use only this many questions of each part")
    parser.add_argument("--config", type=Path, help="changes to the data set's settings")
    parser.add_argument("--model", type=Path, help="a model folder to use or, if there is none, to write")
    return parser


def prepared(name: str, arguments: argparse.Namespace) -> tuple[Model, list[Example]]:
    """A trained model, and the questions to score it on."""
    data = read_data_set(name)
    train, test = hold_out(data.train, 0.2) if arguments.dev else (data.train, data.test)
    if arguments.model and arguments.model.exists():
        return scanner.load(arguments.model), test[: arguments.size]
    config = settings(name, given=arguments.config)
    model = train_reranked(data.kb(), train[: arguments.size], config, 0, False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"trained in {time.process_time():.0f} s of CPU and {peak:.1f} GB; "
        f"{model.training['without_form']} of {model.training['examples']} questions had no form",
        flush=True,
    )
    if arguments.model:
        model.save(arguments.model)
    return model, test[: arguments.size]


def unreranked(model: Model) -> Model:
    parser = model.parser
    return Model(parser.parser if isinstance(parser, RerankedParser) else parser, model.kb)


def row(title: str, model: Model, examples: Sequence[Example], measure: str, links: bool = True) -> Report:
    """Score the model, and print a line of the table."""
    model.linker = linker_of(model.kb, model.parser.files(), links_of(examples) if links else None)
    started = time.process_time()
    report = score(model, examples)
    each = 1000 * (time.process_time() - started) / len(examples)
    print(
        f"| {title} | {len(examples)} | {measure} {report.scores[measure]:.1f} | {each:.1f} ms |", flush=True
    )
    return report
