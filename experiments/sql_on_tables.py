"""Random well-typed forms must get the same answer from our evaluator and from SQL on given tables.

python -m experiments.sql_on_tables PATH ... [--forms 500]
"""

import argparse
import sys
from pathlib import Path

from experiments.agreement.engines.sqlite import SQLite
from experiments.agreement.forms import random_forms
from experiments.agreement.harness import disagreements


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="SQLite files, CSV files or folders")
    parser.add_argument("--forms", type=int, default=500)
    options = parser.parse_args()
    print("| tables | forms | agree |\n| --- | --- | --- |")
    wrong = []
    for path in options.paths:
        with SQLite.on_tables(path) as engine:
            found = disagreements(engine, random_forms(engine.kb, options.forms))
        print(f"| {path} | {options.forms:,} | {options.forms - len(found):,} |", flush=True)
        wrong += found[:5]
    print(*wrong, sep="\n", file=sys.stderr)
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
