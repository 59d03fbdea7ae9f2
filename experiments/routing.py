"""Routing with no labelled queries: real questions about three KBs, and SNIPS requests for no domain.

The router is trained on questions synthesised from the KBs, and each KB has the grammar parser.

    python -m experiments.routing [--limit 50]
"""

import argparse
import time
from collections import Counter

import scanner
from experiments import own_kb
from scanner.data.queries import NONE, read_query_set


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--limit", type=int, default=300, help="queries for each domain")
    limit = options.parse_args().limit
    models = {name: scanner.load(kb=own_kb.folder(name) / "kb") for name in own_kb.DEVELOPMENT}
    started = time.perf_counter()
    search = scanner.train_search(models=models)
    print(f"trained in {time.perf_counter() - started:.1f} s\n")
    queries = {name: [row["question"] for row in own_kb.scorable(name)] for name in models}
    queries[NONE] = [query.question for query in read_query_set("snips").dev]
    print("| queries of | count | " + " | ".join(f"to {name}" for name in queries) + " |")
    print("|" + " --- |" * (len(queries) + 2))
    for name, questions in queries.items():
        routes = Counter(routed.domain or NONE for routed in search.ask_many(questions[:limit]))
        shares = " | ".join(f"{100 * routes[other] / routes.total():.1f}" for other in queries)
        print(f"| {name} | {routes.total()} | {shares} |")


if __name__ == "__main__":
    main()
