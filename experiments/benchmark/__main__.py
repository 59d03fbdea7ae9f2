"""Times each feature through Python, the command line and HTTP, with peak memory. Needs `all` and `dev`.

python -m experiments.benchmark --models DIR [--only NAME ...] [--rows 10000]

A model that DIR lacks is trained there with its usual settings. NAME is the first word of a row.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments.benchmark import answering, jobs
from experiments.benchmark.shop import Shop


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--only", nargs="*", metavar="NAME")
    parser.add_argument("--rows", type=int, default=10_000, help="of the smaller generated shop")
    arguments = parser.parse_args()

    def wanted(name: str) -> bool:
        return not arguments.only or name.replace(",", " ").split()[0] in arguments.only

    def row(*cells: str) -> None:
        print("|", " | ".join(cells), "|", flush=True)

    with TemporaryDirectory() as temporary:
        scratch, os.environ["SCANNER_CACHE"] = Path(temporary), f"{temporary}/cache"
        shops = [Shop(scratch / str(rows), rows) for rows in (arguments.rows, 10 * arguments.rows)]
        row(*answering.COLUMNS)
        row(*["---"] * len(answering.COLUMNS))
        for feature in answering.features(shops, arguments.models, wanted):
            row(*feature.measure(scratch))
        print()
        row(*jobs.COLUMNS)
        row(*["---"] * len(jobs.COLUMNS))
        for name, make in jobs.JOBS.items():
            if wanted(name):
                row(name, *jobs.measure(make, *shops))


if __name__ == "__main__":
    main()
