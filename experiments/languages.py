"""The two-stage parser on GeoQuery's test questions in other languages, with the English settings.

python -m experiments.languages [--languages de zh] [--out DIR]
"""

import argparse
import time
from pathlib import Path

import scanner
from experiments.timing import cpu_milliseconds_each
from scanner.data.geoquery import LANGUAGES

MEASURES = ("denotation_accuracy", "exact_match", "coverage", "precision")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--languages", nargs="+", default=list(LANGUAGES), choices=LANGUAGES)
    options.add_argument("--out", type=Path, help="keep the models here")
    args = options.parse_args()
    print("| language |", " | ".join(MEASURES).replace("_", " "), "| training, CPU s | CPU ms a question |")
    for language in args.languages:
        data, started = f"geoquery:{language}", time.process_time()
        model = scanner.train(args.out and args.out / language, data=data, progress=False)
        print(f"| {LANGUAGES[language]} | {row(model, data, 'test', MEASURES, started)} |", flush=True)


def row(model: scanner.Model, data: str, part: str, measures: tuple[str, ...], started: float) -> str:
    """The measures, the CPU seconds since training `started`, and the time to parse one question alone."""
    seconds = time.process_time() - started
    report = scanner.evaluate(model, data=data, part=part)
    each = cpu_milliseconds_each(model.parse, [prediction.question for prediction in report.predictions])
    return " | ".join([*(f"{report.scores[name]:.1f}" for name in measures), f"{seconds:.0f}", f"{each:.1f}"])


if __name__ == "__main__":
    main()
