"""What a user's examples add to `train --kb`, with GeoQuery's KB as the user's.

The examples are drawn from half of its training questions, and the other half is scored.

python -m experiments.own_examples [--examples 20 100] [--supervision forms|answers]
"""

import argparse
import random

import scanner
from scanner.data.datasets import read_data_set
from scanner.evaluation.report import score
from scanner.parsers.combined import CombinedParser
from scanner.parsers.model import Model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--examples", type=int, nargs="+", default=[20, 100], help="at most 300")
    parser.add_argument("--supervision", default="forms")
    arguments = parser.parse_args()
    questions = read_data_set("geoquery").train
    random.Random(0).shuffle(questions)
    rows = [{"question": example.question, "funql": str(example.form)} for example in questions[:300]]

    def cell(model: Model) -> str:
        return "{denotation_accuracy:.1f} / {precision:.1f}".format(**score(model, questions[300:]).scores)

    print("| examples | grammar | network | both |")
    print(f"| untrained | {cell(scanner.load(kb='geoquery'))} | | |", flush=True)
    for count in arguments.examples:
        model = scanner.train(
            kb="geoquery",
            examples=rows[:count],
            supervision=arguments.supervision,
            progress=False,
            taught=False,
        )
        both = model.parser
        assert isinstance(both, CombinedParser)
        cells = (cell(Model(each, model.kb)) for each in (both.grammar, both.neural, both))
        print(f"| {count} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
