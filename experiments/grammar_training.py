"""What the perceptron adds to the default weights, on training questions that it is not trained on.

python -m experiments.grammar_training [geoquery overnight:housing ...] [--size 300]
"""

import argparse
import os
from pathlib import Path

import scanner
from scanner.data.datasets import read_data_set
from scanner.data.examples import hold_out
from scanner.data.overnight import World
from scanner.evaluation.metrics import same_answer
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.model import Model
from scanner.training.perceptron import train_grammar


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("names", nargs="*", default=["geoquery", "overnight:housing"])
    options.add_argument("--size", type=int, default=300, help="how many examples to train on")
    args = options.parse_args()
    print("| data | trained on | scored on | default | trained |\n| --- | --- | --- | --- | --- |")
    for name in args.names:
        if domain := name.partition("overnight:")[2]:
            world = World(Path(os.environ.get("SCANNER_DATA", ".")) / "overnight", domain)
            kb, known = world.kb(), world.examples("train")[: args.size * 3 // 2]
        else:
            kb, known = scanner.open_kb(name), read_data_set(name).train
        train, check = hold_out(known, 0.33)
        gold = [kb.query(example.form).answer if example.form else example.answer or [] for example in check]
        scores = []
        for examples in ([], train[: args.size]):
            model = Model(train_grammar(GrammarParser(kb), examples), kb)
            pairs = zip(model.ask_many([example.question for example in check]), gold, strict=True)
            right = sum(a.status in ("answered", "empty") and same_answer(a.answer, g) for a, g in pairs)
            scores.append(f"{100 * right / len(check):.1f}")
        print(f"| {name} | {len(train[: args.size])} | {len(check)} | {' | '.join(scores)} |")


if __name__ == "__main__":
    main()
