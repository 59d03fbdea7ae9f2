"""What question-answer pairs add to the cold start on own-kb.

The pairs and the scored questions are from different groups, so no paraphrase of a pair is scored.

python -m experiments.own_kb_answers [--kb world cars ck25] [--pairs 20] [--synthesised 25000] [--seed 0]
"""

import argparse
import random
import statistics
from collections.abc import Sequence

import scanner
from experiments import own_kb
from experiments.combination import scores
from scanner.config import Config, TrainingConfig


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
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    config = Config(training=TrainingConfig(synthesised=arguments.synthesised))

    print("Accuracy, then precision.\n| KB | scored | no form | untrained | | no pairs | | with pairs | |")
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
        figures = [figure for model in models for figure in scores(model, scored)]
        rows.append([len(scored), models[-1].training["without_form"], *figures])
        print(f"| {name} |", " | ".join(f"{figure:.3g}" for figure in rows[-1]), "|", flush=True)
    print("| mean |", " | ".join(f"{statistics.mean(column):.3g}" for column in zip(*rows, strict=True)), "|")


if __name__ == "__main__":
    main()
