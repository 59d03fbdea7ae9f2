"""The table of the sequence parsers: test accuracy, training time and latency.

python -m experiments.sequences --data geoquery --seeds 3 [--parsers seq2tree ...] [--keep FOLDER]

With --keep, the models are saved in FOLDER, and those that are there already are not trained again.
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

import scanner
from experiments.timing import cpu_milliseconds_each
from scanner.parsers.folder import MANIFEST
from scanner.parsers.model import Model

_TIMED = 100


def trained(out: Path | None, **options: Any) -> Model:
    """The model in `out`, which is trained first unless it is there."""
    if out and (out / MANIFEST).exists():
        return scanner.load(out)
    started = time.process_time()
    model = scanner.train(**options, progress=False)
    model.training["cpu_seconds"] = time.process_time() - started
    if out:
        model.save(out)
    return model


def measured(model: Model, data: str) -> dict[str, float]:
    report = scanner.evaluate(model, data=data)
    questions = [prediction.question for prediction in report.predictions[:_TIMED]]
    latency = cpu_milliseconds_each(model.parse, questions)
    return report.scores | {"training CPU s": model.training["cpu_seconds"], "ms a question": latency}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--data", default="geoquery")
    options.add_argument("--parsers", nargs="+", default=["seq2seq", "seq2tree", "coarse2fine"])
    options.add_argument("--seeds", type=int, default=1)
    options.add_argument("--keep", type=Path)
    arguments = options.parse_args()
    for parser in arguments.parsers:
        data, keep, rows = arguments.data, arguments.keep, []
        for seed in range(arguments.seeds):
            out = keep and keep / f"{data.replace(':', '-')}-{parser}-{seed}"
            rows.append(measured(trained(out, data=data, parser=parser, seed=seed), data))
        print(parser)
        for name in rows[0]:
            values = [row[name] for row in rows]
            each = ", ".join(f"{value:.1f}" for value in values)
            print(f"  {name.replace('_', ' ')}: {statistics.mean(values):.1f} ({each})", flush=True)


if __name__ == "__main__":
    main()
