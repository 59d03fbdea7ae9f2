"""One GeoQuery question with a trained model, beside flan-t5-base generating a form of the same length.

python -m experiments.generator_speed MODEL [--questions 20] [--threads 1]

The two take turns on each test question that the model answers. `--threads` is the generator's.
"""

import argparse
import random
import statistics
import time

import scanner
from experiments.t5 import Generator
from scanner.data.datasets import read_data_set


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--questions", type=int, default=20)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    model, generator = scanner.load(arguments.model), Generator("google/flan-t5-base", arguments.threads)
    data = read_data_set("geoquery")
    for example in data.train[:50]:
        model.ask(example.question)

    rows = []
    for example in random.Random(0).sample(data.test, len(data.test)):
        started = time.perf_counter()
        form = model.parse(example.question).funql
        ours = time.perf_counter() - started
        if form is not None:
            length = generator.length(form)
            rows.append((ours, generator.seconds(example.question, length), length))
        if len(rows) == arguments.questions:
            break
    ours, theirs, length = map(statistics.mean, zip(*rows, strict=True))
    print(f"{len(rows)} questions, whose forms have {length:.0f} pieces on average")
    print(f"ms a question: Scanner {1000 * ours:.1f}, flan-t5-base {1000 * theirs:.0f}: {theirs / ours:.0f}x")


if __name__ == "__main__":
    main()
