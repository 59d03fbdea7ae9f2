"""Denotation accuracy on Overnight with no training questions.

Each domain's KB is its facts and the phrases of its seed lexicon. Answers are compared as sets, and a
refusal is wrong even where the right answer is empty. `--parser MODULE:FUNCTION` scores another parser:
the function takes a KB and gives a model. `--part train` is for looking at errors; test is only scored.

    python -m experiments.overnight [--limit 100] [--domains housing calendar]
"""

import argparse
import os
import pkgutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import scanner
from scanner.data.overnight import DOMAINS, World
from scanner.evaluation.metrics import same_answer


def grammar(kb: scanner.KnowledgeBase) -> scanner.Model:
    return scanner.load(kb=kb)


def synthesised(kb: scanner.KnowledgeBase) -> scanner.Model:
    """What `scanner train --kb` gives. It takes minutes for each domain."""
    return scanner.train(kb=kb, progress=False)


def score(
    world: World, make: Callable[[scanner.KnowledgeBase], scanner.Model], part: str, limit: int
) -> list[float]:
    model, examples = make(world.kb()), world.examples(part)[: limit or None]
    started = time.perf_counter()
    answers = [_asked(model, example.question) for example in examples]
    each = 1000 * (time.perf_counter() - started) / len(examples)
    given = [answer.status in ("answered", "empty") for answer in answers]
    right = [
        answered and same_answer(list(map(_rounded, answer.answer)), example.answer or [])
        for answered, answer, example in zip(given, answers, examples, strict=True)
    ]
    non_empty = [hit for hit, example in zip(right, examples, strict=True) if example.answer]
    shares = [mean(right), mean(non_empty), mean(given), sum(right) / (sum(given) or 1)]
    return [len(examples), *(100 * share for share in shares), each]


def _asked(model: scanner.Model, question: str) -> scanner.Answer:
    """A crash counts as a wrong answer, and is reported without its question, which may be a test one."""
    try:
        return model.ask(question)
    except Exception as problem:
        print(f"the parser raised {type(problem).__name__}", file=sys.stderr)
        return scanner.Answer(question=question, status="error")


def _rounded(cell: Any) -> Any:
    """The reference evaluator rounds averages."""
    return round(cell, 3) if isinstance(cell, float) else cell


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "--folder", type=Path, default=Path(os.environ.get("SCANNER_DATA", ".")) / "overnight"
    )
    options.add_argument("--domains", nargs="+", default=DOMAINS, choices=DOMAINS)
    options.add_argument("--parser", type=pkgutil.resolve_name, default=grammar, metavar="MODULE:FUNCTION")
    options.add_argument("--part", default="test", choices=["train", "test"])
    options.add_argument("--limit", type=int, default=0, help="questions for each domain; 0 is all")
    args = options.parse_args()
    print("| domain | questions | accuracy | on non-empty answers | coverage | precision | ms a question |")
    print("|" + " --- |" * 7)
    rows = []
    for domain in args.domains:
        rows.append(score(World(args.folder, domain), args.parser, args.part, args.limit))
        print(
            f"| {domain} | {rows[-1][0]} | " + " | ".join(f"{x:.1f}" for x in rows[-1][1:]) + " |", flush=True
        )
    counts, *columns = zip(*rows, strict=True)
    print(f"| mean of the domains | {sum(counts)} | " + " | ".join(f"{mean(c):.1f}" for c in columns) + " |")


if __name__ == "__main__":
    main()
