"""Random well-typed forms must get the same answer from our evaluator and from each engine.

python -m experiments.differential [--engine NAME ...] [--kb KB] [--forms 10000] [--seed 0]
"""

import argparse
import sys
import time

import scanner
from experiments.agreement.forms import random_forms
from experiments.agreement.harness import Unavailable, disagreements, engine_class, engine_names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", action="append", choices=engine_names(), help="by default, all")
    parser.add_argument("--kb", help="by default, the awkward sample in agreement/sample.py")
    parser.add_argument("--forms", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=5, help="how many disagreements to print")
    options = parser.parse_args()

    print("| engine | forms | not empty | agree | seconds |\n| --- | --- | --- | --- | --- |")
    failed, schema = False, None
    for name in options.engine or engine_names():
        try:
            build = engine_class(name)
            engine = build(scanner.open_kb(options.kb)) if options.kb else build.on_sample()
        except Unavailable as reason:
            print(f"| {name} | not run: {reason} | | | |")
            continue
        with engine:
            if engine.kb.schema != schema:
                # Making the forms takes longer than most engines do to answer them.
                schema, forms = engine.kb.schema, list(random_forms(engine.kb, options.forms, options.seed))
                answered = sum(bool(engine.kb.query(form).answer) for form in forms)
            start = time.perf_counter()
            wrong = disagreements(engine, forms)
            seconds = time.perf_counter() - start
        print(f"| {name} | {len(forms):,} | {answered:,} | {len(forms) - len(wrong):,} | {seconds:.0f} |")
        for item in wrong[: options.show]:
            print(item, file=sys.stderr)
        failed |= bool(wrong)
    sys.exit(failed)


if __name__ == "__main__":
    main()
