"""The GeoQuery tables: accuracy on the test questions, and agreement with GEO-Aligned's words.

python -m experiments.geoquery [--split standard] [--seeds 0 1 2] [--encoder NAME] [--config FILE]
python -m experiments.geoquery --folds 0 1 2     dev parts of the training part, to choose settings

With `--models DIR` the models are kept there, and one that is there already is scored without training.
"""

import argparse
import random
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import scanner
from experiments import alignment
from scanner.data.datasets import read_data_set
from scanner.data.defaults import settings
from scanner.data.examples import Example
from scanner.evaluation.report import score
from scanner.funql.reader import parse
from scanner.parsers.model import Model
from scanner.training.train import train_model

Parts = tuple[list[Example], list[Example]]


def template(example: Example) -> str:
    return re.sub(r"\w+id\([^)]*\)", "m", str(example.form))


def carved(split: str, train: list[Example], fold: int) -> Parts:
    """A dev part that differs from the rest as the split's test part does from its training part."""
    shuffled = list(train)
    random.Random(0).shuffle(shuffled)
    if split.endswith("length"):
        dev = [example for example in shuffled if len(example.question.split()) >= 8]
    elif "-" in split:
        templates = sorted(set(map(template, train)))
        random.Random(0).shuffle(templates)
        dev = [example for example in shuffled if template(example) in templates[fold::4]]
    else:
        dev = shuffled[fold::3]
    origins = {example.origin for example in dev}
    return [example for example in shuffled if example.origin not in origins], dev


def runs(arguments: argparse.Namespace) -> Iterator[tuple[int, Model, Parts]]:
    spec = f"geoquery:{arguments.split}"
    data, config = read_data_set(spec), settings(spec, "scanner", arguments.encoder, arguments.config)
    for seed in arguments.folds or arguments.seeds:
        parts = carved(arguments.split, data.train, seed) if arguments.folds else (data.train, data.test)
        name = f"{arguments.split}-{'fold' if arguments.folds else 'seed'}{seed}"
        if arguments.models and (arguments.models / name).is_dir():
            yield seed, scanner.load(arguments.models / name), parts
            continue
        started = time.process_time()
        model = train_model(data.kb(), parts[0], [], config, seed, progress=False)
        model.training["cpu_seconds"] = time.process_time() - started
        if arguments.models:
            model.save(arguments.models / name)
        yield seed, model, parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--split", default="standard")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--folds", type=int, nargs="+")
    parser.add_argument("--encoder")
    parser.add_argument("--config", type=Path)
    parser.add_argument("--models", type=Path)

    rows = []
    for seed, model, (train, test) in runs(parser.parse_args()):
        report = score(model, test)
        forms = [parse(prediction.funql) for prediction in report.predictions if prediction.funql]
        agreement, predicates, _ = alignment.agreement(model, test, alignment.by_parser(model))
        row = report.scores | {
            "well_typed": 100 * statistics.mean(bool(model.kb.language.type_of(form)) for form in forms),
            "aligned_predicates": predicates,
            "alignment": agreement,
            "cooccurrence": alignment.agreement(model, test, alignment.by_cooccurrence(model, train))[0],
            "cpu_seconds": model.training["cpu_seconds"],
        }
        if not rows:
            print("| seed |", " | ".join(name.replace("_", " ") for name in row), "|")
        rows.append(row)
        print(f"| {seed} |", " | ".join(f"{value:.1f}" for value in row.values()), "|", flush=True)
    print(
        "| mean |", " | ".join(f"{statistics.mean(row[name] for row in rows):.1f}" for name in rows[0]), "|"
    )


if __name__ == "__main__":
    main()
