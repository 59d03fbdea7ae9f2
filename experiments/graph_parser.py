"""The graph parser's table: trains on each data set with its default settings, and scores dev and test.

python -m experiments.graph_parser FOLDER [NAME[:SPLIT] ...]

The models are kept in FOLDER, and one that is already there is not trained again.
"""

import argparse
from functools import partial
from pathlib import Path

import scanner
from experiments.timing import cpu_seconds

DATA_SETS = ("amr", "mrp:redwoods", "mrp:pmb", "ud", "math23k")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", nargs="*", default=DATA_SETS)
    arguments = parser.parse_args()
    for data in arguments.data:
        out = arguments.folder / data.replace(":", "-")
        if not (out / "manifest.json").exists():
            seconds = cpu_seconds(partial(scanner.train, out, data=data, parser="graph"))
            print(f"{data}: trained for {seconds / 60:.1f} CPU minutes")
        model = scanner.load(out)
        for part in ("dev", "test"):
            print(f"{data}, {part}:", scanner.evaluate(model, data=data, part=part).scores, flush=True)


if __name__ == "__main__":
    main()
