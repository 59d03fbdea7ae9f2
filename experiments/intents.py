"""Intent accuracy on SNIPS, and domain accuracy on SMP2017.

The SVM's cost and the weight of the pretrained vectors are chosen on the dev part; the classifier is then
fitted on train and dev together, and scored once on test.

    python -m experiments.intents [--data snips] [--no-vectors]
"""

import argparse
import time

from scanner.data.queries import read_query_set
from scanner.search.api import train_search
from scanner.text.tokens import name_key


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", nargs="+", default=["snips", "zh-queries"])
    options.add_argument("--no-vectors", action="store_true", help="tf-idf alone, which takes seconds")
    args = options.parse_args()
    print(
        "| data | label | cost | vector weight | dev | test | test, unseen texts | training, s | ms a query |"
    )
    print("|" + " --- |" * 9)
    for data in args.data:
        started = time.perf_counter()
        search = train_search(data=data, vectors=not args.no_vectors)
        seconds = time.perf_counter() - started
        parts, label = read_query_set(data), "domain" if search.domains else "intent"
        started = time.perf_counter()
        for query in parts.test:
            search.ask(query.question)
        each = 1000 * (time.perf_counter() - started) / len(parts.test)
        seen = {name_key(query.question) for query in [*parts.train, *parts.dev]}
        unseen = [query for query in parts.test if name_key(query.question) not in seen]
        scores = [f"{search.evaluate(p)[f'{label}_accuracy']} ({len(p)})" for p in (parts.test, unseen)]
        chosen = [search.training[label][name] for name in ("cost", "vector_weight", "dev_accuracy")]
        cells = [data, label, *chosen, *scores, round(seconds), round(each, 2)]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
