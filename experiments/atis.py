"""The two-stage parser on ATIS's FunQL; or how many dev constants of ATIS and Overnight are mentions.

python -m experiments.atis [--part dev] [--config FILE] [--out DIR]
python -m experiments.atis --mentions
"""

import argparse
import time
from pathlib import Path
from statistics import mean

import scanner
from experiments.languages import row
from scanner.data.form_sets import read_form_set
from scanner.data.overnight import DOMAINS
from scanner.notations import NOTATIONS, nodes


def mentions() -> None:
    print("| data set | constants that are mentions | questions with all of theirs |")
    for spec in ["atis", *(f"overnight:{domain}" for domain in DOMAINS)]:
        data, hits = read_form_set(spec), []
        for example in data.dev:
            found = {mention.constant for mention in data.phrasebook.mentions(example.question)[1]}
            gold = {node.name for node in nodes(example.form) if NOTATIONS[data.notation].constant_type(node)}
            hits.append([constant in found for constant in gold])
        each = mean(hit for question in hits for hit in question)
        print(f"| {spec} | {100 * each:.1f} | {100 * mean(map(all, hits)):.1f} |")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--mentions", action="store_true")
    options.add_argument("--part", default="test", choices=["dev", "test"])
    options.add_argument("--config", type=Path)
    options.add_argument("--out", type=Path, help="keep the model here")
    args = options.parse_args()
    if args.mentions:
        mentions()
        return
    started = time.process_time()
    model = scanner.train(args.out, data="atis", config=args.config, progress=False)
    print("| exact match | coverage | precision | training, CPU s | CPU ms a question |")
    print(f"| {row(model, 'atis', args.part, ('exact_match', 'coverage', 'precision'), started)} |")


if __name__ == "__main__":
    main()
