"""The GeoQuery table: accuracy on the test questions, and agreement with GEO-Aligned's words.

python -m experiments.geoquery [--split standard] [--seeds 3] [--config FILE]
python -m experiments.geoquery --folds 6     cross-validation on the training part, to choose settings
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import scanner
from experiments import alignment
from scanner.config import Config, read_config
from scanner.data.datasets import read_data_set
from scanner.data.examples import Example
from scanner.evaluation.report import score
from scanner.funql.reader import parse
from scanner.training.train import train_model


def runs(arguments: argparse.Namespace) -> Iterator[tuple[list[Example], list[Example]]]:
    data = read_data_set(f"geoquery:{arguments.split}")
    if not arguments.folds:
        yield from [(data.train, data.test)] * arguments.seeds
    shuffled = random.Random(0).sample(data.train, len(data.train))
    for fold in range(arguments.folds):
        yield (
            [e for n, e in enumerate(shuffled) if n % arguments.folds != fold],
            shuffled[fold :: arguments.folds],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--split", default="standard")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--folds", type=int, default=0)
    parser.add_argument("--config", type=Path)
    arguments = parser.parse_args()
    kb, config = scanner.open_kb("geoquery"), read_config(arguments.config) if arguments.config else Config()

    rows = []
    for seed, (train, test) in enumerate(runs(arguments)):
        started = time.perf_counter()
        model = train_model(kb, train, [], config, seed, progress=False)
        seconds = time.perf_counter() - started
        report = score(model, test)
        forms = [parse(prediction.funql) for prediction in report.predictions if prediction.funql]
        agreement, predicates, _ = alignment.agreement(model, test, alignment.by_parser(model))
        row = report.scores | {
            "well_typed": 100 * statistics.mean(bool(kb.language.type_of(form)) for form in forms),
            "aligned_predicates": predicates,
            "alignment": agreement,
            "cooccurrence": alignment.agreement(model, test, alignment.by_cooccurrence(model, train))[0],
            "seconds": seconds,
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
