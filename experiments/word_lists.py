"""Chinese parsers built from word lists alone, on the SMP2019 queries. Nothing is trained or tuned on those.

coverage        the share of a domain's queries in which the parser finds a term
entity recall   the share of their gold names that it finds with exactly the right span
precision       the share of the terms found that are the value of some gold slot
other queries   its coverage of the queries of all other domains, which a domain classifier must keep away

python -m experiments.word_lists
"""

import argparse
import json
import time

import scanner
from scanner.data import registry

# For each parser: its lists, the domains of its queries, and the slots that hold names.
PARSERS = {
    "medical": (["medical", "THUOCL_medical.txt"], ["health"], ["keyword"]),
    "film and TV": (["film-tv-words.txt"], ["video", "cinemas"], ["name", "film", "artist"]),
    "music": (["music-words.txt"], ["music"], ["song", "artist"]),
    "food": (["medical/food.txt"], ["cookbook"], ["dishName", "ingredient"]),
}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--limit", type=int, default=0, help="queries in all; 0 is all")
    lists = registry.folder_of("zh-lexicons")
    queries = json.loads((registry.folder_of("zh-queries") / "smp2019-train.json").read_bytes())
    queries = queries[: options.parse_args().limit or None]
    print("| parser | terms | queries | coverage | entity recall | precision | other queries | ms a query |")
    print("|" + " --- |" * 8)
    for name, (files, domains, slots) in PARSERS.items():
        model = scanner.from_word_lists([lists / file for file in files])
        started = time.perf_counter()
        found = [{segment.text for segment in model.parse(query["text"]).segments} for query in queries]
        each = 1000 * (time.perf_counter() - started) / len(queries)
        own = [
            (query["slots"], terms)
            for query, terms in zip(queries, found, strict=True)
            if query["domain"] in domains
        ]
        measures = [
            [bool(terms) for _, terms in own],
            [gold[slot] in terms for gold, terms in own for slot in slots if slot in gold],
            [term in gold.values() for gold, terms in own for term in terms],
            [
                bool(terms)
                for query, terms in zip(queries, found, strict=True)
                if query["domain"] not in domains
            ],
        ]
        shares = " | ".join(f"{100 * sum(hits) / (len(hits) or 1):.1f}" for hits in measures)
        print(f"| {name} | {model.kb.query('count(all)').answer[0]:,} | {len(own)} | {shares} | {each:.2f} |")


if __name__ == "__main__":
    main()
