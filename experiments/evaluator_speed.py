"""Our evaluator against Oxigraph and rdflib, on the same queries in one run.

python -m experiments.evaluator_speed [--queries 880] [--rdflib 60] [--people 50000]

The others start from the exported SPARQL and end with their own terms. We are timed twice: *evaluation*
goes from a lowered form to labelled entities, and *whole* from FunQL text to a sorted `QueryResult`.
All hold the facts in memory, and none keeps results or plans. Each is warmed up on other queries, and
then runs each query once; rdflib runs a sample.
"""

import argparse
import json
import signal
import time
from collections.abc import Callable, Sequence
from random import Random
from statistics import median
from typing import Any

import numpy as np
import pyoxigraph
import rdflib

import scanner
from scanner.data import registry
from scanner.funql.lowering import lower
from scanner.funql.reader import parse
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.triples import triples

PATIENCE = 2.0
"""Seconds after which rdflib is stopped on a query, and charged only this much."""

PEOPLE_FORMS = [
    "age_1({person})",
    "knows_1({person})",
    "home_1(knows_1(knows_1({person})))",
    "count(home_2({town}))",
    "largest_one(age_1(home_2({town})))",
    "greater(age_1(home_2({town})), 80)",
    "intersection(knows_2({person}), home_2({town}))",
    "exclude(knows_1({person}), home_2({town}))",
    "avg(age_1(knows_1(home_2({town}))))",
    "most(home_1(knows_1(home_2({town}))))",
    "top(age_1(home_2({town})), 5)",
    "having(home_2({town}), greater(count(knows_2(it)), 4))",
    "columns(knows_1({person}), it, age_1(it), home_1(it))",
    "count(greater(age_1(person(all)), {age}))",
]


Workload = tuple[KnowledgeBase, list[str], list[str]]
"""A knowledge base, forms to warm up on, and forms to time."""


def geoquery(count: int) -> Workload:
    def forms(name: str) -> list[str]:
        lines = (registry.folder_of("geoquery") / "derived" / name).read_text().splitlines()
        return Random(0).sample([json.loads(line)["funql"] for line in lines], len(lines))

    return scanner.open_kb("geoquery"), forms("subterm_answers.jsonl"), forms("answers.jsonl")[:count]


def people(size: int, count: int) -> Workload:
    """Seven triples a person: a class, a label, an age, a home and three acquaintances."""
    random, builder, towns = np.random.default_rng(0), Builder(), max(size // 200, 1)
    for kind, total in (("person", size), ("town", towns)):
        for number in range(total):
            entity = builder.entity(f"{kind}{number}")
            builder.label(entity, f"{kind} {number}")
            builder.member(kind, entity)
    for person, (age, town, *friends) in enumerate(
        random.integers(0, [100, towns, size, size, size], (size, 5)).tolist()
    ):
        builder.fact("age", person, "number", age)
        builder.fact("home", person, "entity", size + town)
        for friend in friends:
            builder.fact("knows", person, "entity", friend)
    schema, store = builder.build(builder.schema())
    forms = [
        PEOPLE_FORMS[number % len(PEOPLE_FORMS)].format(
            person=f"entity('person{random.integers(size)}')",
            town=f"entity('town{random.integers(towns)}')",
            age=random.integers(100),
        )
        for number in range(2 * count)
    ]
    return KnowledgeBase(schema, LocalBackend(schema, store)), forms[:count], forms[count:]


def timed(run: Callable[[Any], Any], warm_up: Sequence[Any], queries: Sequence[Any]) -> list[float]:
    seconds = []
    for query in [*warm_up, *queries]:
        start = time.perf_counter()
        run(query)
        seconds.append(time.perf_counter() - start)
    return seconds[len(warm_up) :]


def within_patience(run: Callable[[str], Any]) -> Callable[[str], None]:
    class Late(BaseException):
        pass

    def stop(*_: object) -> None:
        raise Late

    def limited(query: str) -> None:
        signal.signal(signal.SIGALRM, stop)
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        try:
            run(query)
        except Late:
            pass
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    return limited


def compare(name: str, workload: Workload, sample: int) -> None:
    kb, *texts = workload
    assert isinstance(kb.backend, LocalBackend)
    ours = {"whole": timed(kb.query, *texts)}
    ours["evaluation"] = timed(
        kb.backend.run, *([lower(parse(t), kb.language) for t in part] for part in texts)
    )
    warm_up, queries = ([kb.translate(text, "sparql") for text in part] for part in texts)
    oxigraph = pyoxigraph.Store()
    oxigraph.extend(triples(kb.schema, kb.backend.store))
    rivals = {"Oxigraph": timed(lambda query: list(oxigraph.query(query)), warm_up[:200], queries)}
    if sample:
        dump = oxigraph.dump(format=pyoxigraph.RdfFormat.N_TRIPLES, from_graph=pyoxigraph.DefaultGraph())
        graph = rdflib.Graph().parse(data=dump, format="nt")
        run = within_patience(lambda query: list(graph.query(query)))
        rivals["rdflib"] = timed(run, warm_up[:2], queries[:sample])
    for rival, theirs in rivals.items():
        for path, seconds in ours.items():
            mine = seconds[: len(theirs)]
            ratios = [b / a for a, b in zip(mine, theirs, strict=True)]
            print(
                f"| {name}, {len(oxigraph):,} triples | {rival} | {len(theirs)} | {path} "
                f"| {median(mine) * 1e6:,.0f} | {median(theirs) * 1e6:,.0f} | {median(ratios):,.1f}x "
                f"| {sum(mine):.3f} | {sum(theirs):.3f} | {sum(theirs) / sum(mine):,.1f}x |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=880, help="for GeoQuery; a quarter for the larger KB")
    parser.add_argument("--rdflib", type=int, default=60, help="how many of them rdflib runs")
    parser.add_argument("--people", type=int, default=50_000, help="the size of the larger KB")
    options = parser.parse_args()
    print(
        "| knowledge base | against | queries | our path | our median, µs | their median, µs "
        "| median ratio | our total, s | their total, s | ratio of totals |\n" + "| --- " * 10 + "|"
    )
    compare("GeoQuery", geoquery(options.queries), options.rdflib)
    shapes = len(PEOPLE_FORMS)
    larger = people(options.people, max(options.queries // 4 // shapes, 1) * shapes)
    compare("generated", larger, min(options.rdflib, shapes))


if __name__ == "__main__":
    main()
