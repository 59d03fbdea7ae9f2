"""How long RDF takes to load, to reopen and to answer from, and how much memory loading needs.

python -m experiments.load_rdf [--triples 1000000 10000000] [--rdflib-up-to 1000000] [--file FILE]

Each measurement is made in a process of its own, in seconds of processor time unless it says otherwise.
"""

import argparse
import os
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from experiments.timing import cpu_seconds

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
EXAMPLE, XSD = "http://example.org/", "http://www.w3.org/2001/XMLSchema#"
TYPE, LABEL = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", "http://www.w3.org/2000/01/rdf-schema#label"
TRIPLES_EACH = 10


def name_of(number: int) -> str:
    parts = [SYLLABLES[number // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(4)]
    return f"{parts[0]}{parts[1]} {parts[2]}{parts[3]}".title()


def generate(path: Path, triples: int) -> None:
    """People with a type, a name, three attributes, a category and four links."""
    chance, people = random.Random(0), triples // TRIPLES_EACH
    with path.open("w") as file:
        for number in range(people):
            born = f"{chance.randint(1930, 2010)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            facts = [
                f"<{TYPE}> <{EXAMPLE}{'Person' if number % 10 else 'Manager'}>",
                f'<{LABEL}> "{name_of(number)}"@en',
                f'<{EXAMPLE}salary> "{chance.randrange(10**7) / 100}"^^<{XSD}decimal>',
                f'<{EXAMPLE}children> "{chance.randrange(5)}"^^<{XSD}integer>',
                f'<{EXAMPLE}born> "{born}"^^<{XSD}date>',
                f'<{EXAMPLE}team> "{name_of(chance.randrange(200))}"',
                f"<{EXAMPLE}reportsTo> <{EXAMPLE}p{chance.randrange(0, people, 10)}>",
                *[f"<{EXAMPLE}knows> <{EXAMPLE}p{other}>" for other in chance.sample(range(people), 3)],
            ]
            file.writelines(f"<{EXAMPLE}p{number}> {fact} .\n" for fact in facts)


def load(path: Path) -> tuple[float, float]:
    """Reading, inducing the schema, indexing and writing the cache; then the peak memory in GB."""
    import scanner.kb.readers.rdf

    open_kb, start = scanner.open_kb, time.process_time()
    kb = open_kb(path)
    seconds = time.process_time() - start
    kb.save(path.with_suffix(".saved"))
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def load_with_rdflib(path: Path) -> float:
    import rdflib

    return cpu_seconds(lambda: rdflib.Graph().parse(path))


def reopen(path: Path, people: int, saved: bool) -> tuple[float, float, float]:
    """By the clock: seconds to import and open; a new query's median and 95th percentile ms."""
    start = time.perf_counter()
    import scanner
    from scanner.kb.knowledge_base import KnowledgeBase

    kb = KnowledgeBase.load(path.with_suffix(".saved")) if saved else scanner.open_kb(path)
    seconds, times = time.perf_counter() - start, []
    for number in random.Random(1).sample(range(people), 200):
        constructor = "personid" if number % 10 else "managerid"
        start = time.perf_counter()
        answer = kb.query(f"knows_1({constructor}('{name_of(number)}'))").answer
        times.append(1000 * (time.perf_counter() - start))
        assert len(answer) == 3
    return seconds, statistics.median(times), statistics.quantiles(times, n=100)[94]


def alone(function: Callable[..., Any], *args: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *args).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triples", type=int, nargs="+", default=[1_000_000])
    parser.add_argument("--rdflib-up-to", type=int, default=1_000_000)
    parser.add_argument("--file", type=Path, help="only compare loading this file with rdflib")
    options = parser.parse_args()
    if options.file:
        from scanner.errors import KBError
        from scanner.files import opened

        with tempfile.TemporaryDirectory() as folder:
            os.environ["SCANNER_CACHE"] = folder
            path = Path(folder, options.file.name.removesuffix(".gz"))  # rdflib does not unzip
            with opened(options.file, KBError) as file:
                path.write_bytes(file.read())
            time.sleep(2)
            ours, theirs = alone(load, path)[0], alone(load_with_rdflib, path)
        print(f"{path.name}: {ours:.2f} s, and rdflib {theirs:.2f} s ({theirs / ours:.1f}x)")
        return
    print(
        "| triples | load, s | rdflib, s | peak GB | from cache, s | from a folder, s | one hop, ms (95th) |"
    )
    print("| --- " * 7 + "|")
    for triples in options.triples:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["SCANNER_CACHE"], path = folder, Path(folder, "people.nt")
            generate(path, triples)
            time.sleep(2)  # The cache does not trust the times of a file that is brand new.
            seconds, memory = alone(load, path)
            theirs = alone(load_with_rdflib, path) if triples <= options.rdflib_up_to else None
            cache, folder_ = (alone(reopen, path, triples // TRIPLES_EACH, saved) for saved in (False, True))
        rival = f"{theirs:.1f} ({theirs / seconds:.1f}x)" if theirs else "not run"
        print(
            f"| {triples:,} | {seconds:.1f} | {rival} | {memory:.2f} | {cache[0]:.2f} | {folder_[0]:.2f} "
            f"| {cache[1]:.2f} ({cache[2]:.2f}) |",
            flush=True,
        )


if __name__ == "__main__":
    main()
