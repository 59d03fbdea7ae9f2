"""GeoQuery from answers alone. The gold forms are executed for their answers, and then put away.

python -m experiments.geoquery_answers [--seeds 1] [--size 600] [--config FILE]
python -m experiments.geoquery_answers --dev     scores a fifth of the training part, to choose settings
"""

import argparse
from functools import partial
from pathlib import Path

import scanner
from experiments.timing import timed
from scanner.config import Config, read_config
from scanner.data.datasets import read_data_set
from scanner.data.examples import Example, hold_out
from scanner.evaluation.report import score
from scanner.training.train import train_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--size", type=int, help="use only this many training questions")
    parser.add_argument("--dev", action="store_true", help="also lists the errors")
    parser.add_argument("--config", type=Path)
    arguments = parser.parse_args()
    kb, config = scanner.open_kb("geoquery"), read_config(arguments.config) if arguments.config else Config()
    data = read_data_set("geoquery")
    train, test = hold_out(data.train, 0.2) if arguments.dev else (data.train, data.test)
    pairs = [Example(e.question, answer=kb.query(e.form).answer, origin=e.origin) for e in train if e.form]

    print("| seed | trained on | no form found | scored | accuracy | non-empty | precision | seconds |")
    for seed in range(arguments.seeds):
        model, seconds = timed(partial(train_model, kb, pairs[: arguments.size], [], config, seed, False))
        report = score(model, test)
        row = [model.training["examples"], model.training["without_form"]]
        row += map(report.scores.get, ("examples", "denotation_accuracy", "non_empty_accuracy", "precision"))
        print("|", " | ".join(map(str, [seed, *row, round(seconds, 1)])), "|", flush=True)
        for error in report.errors if arguments.dev else ():
            print(error.question, error.funql or error.message, sep="\t")


if __name__ == "__main__":
    main()
