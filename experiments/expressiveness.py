"""Can FunQL say what people ask? Scores model-written forms for 100 questions drawn at random.

python -m experiments.expressiveness [--questions]
"""

import argparse
import random
import sys
from pathlib import Path

import scanner
from experiments import own_kb
from scanner.errors import FunQLError

FORMS = Path(__file__).with_name("expressiveness.tsv")
SIZE, SEED, REQUIRED = 100, 0, 90


def draw() -> list[tuple[str, own_kb.Question]]:
    pool = [
        (name, q)
        for name in own_kb.DEVELOPMENT
        for wide in (False, True)
        for q in own_kb.scorable(name, wide)
    ]
    return [pool[number] for number in sorted(random.Random(SEED).sample(range(len(pool)), SIZE))]


def misses() -> dict[str, str]:
    """For each drawn question whose form does not reach the given answer, why not."""
    forms = dict(line.split("\t") for line in FORMS.read_text(encoding="utf-8").splitlines())
    kbs = {name: scanner.open_kb(own_kb.folder(name) / "kb") for name in own_kb.DEVELOPMENT}
    missed = {}
    for name, question in draw():
        form, _, remark = forms[question["id"]].partition("# ")
        try:
            if not (form and own_kb.is_right(kbs[name].query(form).answer, question)):
                missed[question["id"]] = remark or "the answer differs"
        except FunQLError as problem:
            missed[question["id"]] = str(problem)
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", action="store_true", help="list the drawn questions")
    if parser.parse_args().questions:
        print(*(f"{question['id']}\t{question['question']}" for _, question in draw()), sep="\n")
        return
    missed = misses()
    print("| knowledge base | questions | multi-column | reached |\n| --- | --- | --- | --- |")
    for name in (*own_kb.DEVELOPMENT, "all"):
        drawn = [question for kb, question in draw() if name in (kb, "all")]
        wide, reached = sum("n_rows" in q for q in drawn), sum(q["id"] not in missed for q in drawn)
        print(f"| {name} | {len(drawn)} | {wide} | {reached} |")
    print(*(f"{question}: {reason}" for question, reason in missed.items()), sep="\n")
    sys.exit(SIZE - len(missed) < REQUIRED)


if __name__ == "__main__":
    main()
