"""What the perceptron adds to the default weights, on training questions that it is not trained on.

python -m experiments.grammar_training [geoquery overnight:calendar ...] [--size 300]
"""

import argparse

import scanner
from scanner.data.datasets import hold_out, read_data_set
from scanner.evaluation.metrics import same_answer
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.model import Model
from scanner.training.perceptron import train_grammar


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("names", nargs="*", default=["geoquery", "overnight:calendar"])
    options.add_argument("--size", type=int, default=300, help="how many examples to train on")
    args = options.parse_args()
    print("| data | trained on | scored on | default | trained |\n| --- | --- | --- | --- | --- |")
    for name in args.names:
        kb = scanner.open_kb(name)
        train, check = hold_out(read_data_set(name).train, 0.33)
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
