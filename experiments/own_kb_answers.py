"""What question-answer pairs add to the cold start's accuracy on own-kb.

The pairs and the scored questions are from different groups, so no paraphrase of a pair is scored.

python -m experiments.own_kb_answers [--kb world cars ck25] [--pairs 20] [--synthesised N] [--epochs N]
"""

import argparse
import random
import statistics
from collections.abc import Sequence

import scanner
from experiments import own_kb
from experiments.combination import scores
from scanner.config import Config, TrainingConfig
from scanner.parsers.model import Model


def split(
    questions: Sequence[own_kb.Question], count: int, seed: int
) -> tuple[list[own_kb.Question], list[own_kb.Question]]:
    """One question from each of `count` groups, and all those of the other groups."""
    groups = {question["group"]: question for question in questions}
    taught = random.Random(seed).sample(sorted(groups), min(count, len(groups) - 1))
    return [groups[group] for group in taught], [q for q in questions if q["group"] not in taught]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kb", nargs="+", default=own_kb.DEVELOPMENT)
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--synthesised", type=int, default=TrainingConfig().synthesised)
    parser.add_argument("--epochs", type=int, default=0, help="a few make a quick, rough run")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    config = Config(training=TrainingConfig(synthesised=arguments.synthesised, epochs=arguments.epochs))

    print("| KB | scored | no form | untrained | no pairs | pairs | network, no pairs | network, pairs |")
    rows = []
    for name in arguments.kb:
        kb = own_kb.folder(name) / "kb"
        taught, scored = split(own_kb.scorable(name), arguments.pairs, arguments.seed)
        pairs = [{"question": row["question"], "answer": row["answer"]} for row in taught]
        models = [scanner.load(kb=kb)] + [
            scanner.train(
                kb=kb, examples=given, config=config, seed=arguments.seed, progress=False, taught=False
            )
            for given in (None, pairs)
        ]
        networks = [Model(getattr(model.parser, "neural", model.parser), model.kb) for model in models[1:]]
        figures = [scores(model, scored)[0] for model in (*models, *networks)]
        rows.append([len(scored), models[-1].training["without_form"], *figures])
        print(f"| {name} |", " | ".join(f"{figure:.3g}" for figure in rows[-1]), "|", flush=True)
    print("| mean |", " | ".join(f"{statistics.mean(column):.3g}" for column in zip(*rows, strict=True)), "|")


if __name__ == "__main__":
    main()
