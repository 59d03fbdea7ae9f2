"""The grammar parser's speed on chinook's knowledge base, and that of linking among very many names.

    python -m experiments.grammar_speed [--names 1000000]

The questions are model-written, and are not those of the own-kb collection. A first answer is timed by the
clock, and the rest by processor time.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import scanner
from experiments import own_kb
from scanner.grounding.linker import Linker
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.model import Model

QUESTIONS = [
    "How many tracks are on the album Big Ones?",
    "Which customers live in Brazil?",
    "What is the longest jazz track?",
    "Who is the support rep of Aaron Mitchell?",
    "Which artists have more than 5 albums?",
    "Show the name and unit price of tracks composed by Miles Davis",
    "What is the average total of invoices for each billing country?",
    "Which genre has the most tracks?",
    "Which employees were hired after 2003?",
    "Which playlists have no tracks?",
    "How many customers from Canada or France bought a rock track?",
    "What are the 3 most expensive invoices of 2022?",
    "Which albums by Metalica have a track longer than 8 minutes?",
    "Who reports to Nancy Edwards?",
]
NEEDS_VECTORS = "Which vocalist has the most albums?"
LONG = (
    "Please show me the first name, the last name, the city and the email of all the customers from Brazil, "
    "Canada or France who have an invoice with a total of more than 10 that was billed after 2022 and "
    "who bought a rock track that is longer than 5 minutes but did not buy any jazz track, "
    "sorted by last name"
)


def milliseconds(
    run: Callable[[Any], object], questions: Sequence[Any], clock: Callable[[], float] = time.process_time
) -> list[float]:
    times = []
    for question in questions:
        started = clock()
        run(question)
        times.append(1000 * (clock() - started))
    return times


def answering(scratch: Path) -> None:
    path = own_kb.folder("chinook") / "kb"
    for label, question in (("known words", QUESTIONS[0]), ("a word that needs vectors", NEEDS_VECTORS)):
        command = [sys.executable, "-m", "scanner", "ask", "--kb", str(path), question]
        settings = {**os.environ, "SCANNER_CACHE": str(scratch / label)}
        run = partial(subprocess.run, env=settings, capture_output=True)
        (taken,) = milliseconds(run, [command], time.perf_counter)
        print(f"| first answer, new process, KB not cached: {label} | {taken / 1000:.2f} s |")
    kb = scanner.open_kb(path)
    model = Model(GrammarParser(kb), kb)
    model.ask("Which vocalist recorded Jaz albums in 2021?")
    times = milliseconds(model.ask, QUESTIONS)
    print(f"| each later question: mean, slowest | {mean(times):.1f} ms, {max(times):.1f} ms |")
    print(f"| a question of {len(LONG.split())} words | {milliseconds(model.ask, [LONG])[0]:.0f} ms |")


def linking(scratch: Path, count: int) -> None:
    draw = random.Random(0)
    syllables = [c + v for c in "bcdfghjklmnprstvz" for v in "aeiou"]
    words = ["".join(draw.choices(syllables, k=draw.randint(2, 4))).title() for _ in range(count // 5 + 2)]
    names = sorted({" ".join(draw.sample(words, 2)) for _ in range(count)})
    path = scratch / "people.csv"
    path.write_text("name,age\n" + "".join(f"{name},{len(name)}\n" for name in names))
    kb = scanner.open_kb(path)
    linker, reader = Linker(kb), GrammarParser(kb).preprocessor
    for label, run in (
        ("the linker", lambda question: linker.link(question, lambda word: word == "age")),
        ("the grammar parser's preprocessor", reader.read),
    ):
        chosen = draw.sample(names, min(len(names), 1200))
        typos = [f"What is the age of {name[:3] + name[4:]}?" for name in chosen[200:]]
        first = milliseconds(run, typos[:-200])  # Each first letter and length is indexed when first met.
        exact = milliseconds(run, [f"What is the age of {name}?" for name in chosen[:200]])
        figures = (
            f"{mean(exact):.2f} ms, {mean(milliseconds(run, typos[-200:])):.2f} ms, {first[0] / 1000:.1f} s"
        )
        print(f"| {label}, {len(names):,} names: exact, misspelled, first misspelling | {figures} |")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--names", type=int, default=1_000_000)
    count = options.parse_args().names
    print("| | time |\n| --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SCANNER_CACHE"] = str(Path(scratch) / "cache")
        answering(Path(scratch))
        linking(Path(scratch), count)


if __name__ == "__main__":
    main()
