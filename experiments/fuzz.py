"""Fuzzes one of Scanner's readers with atheris. Any failure but a `ScannerError` is a fault.

python -m experiments.fuzz TARGET [--seconds 60]

An input may take 10 seconds and 2 GB. One that fails is written to the current folder; give its file
in place of --seconds to run it again.
"""

import argparse
import logging
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

LIBRARY = Path(__file__).parents[1] / "data" / "library"
Target = tuple[Callable[[bytes], object], list[str]]
"""What is run, and inputs to start from."""


def text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def as_file(path: Path, read: Callable[[Path], object]) -> Callable[[bytes], object]:
    def run(content: bytes) -> object:
        path.write_bytes(content)
        return read(path)

    return run


def funql(scratch: Path) -> Target:
    import scanner
    from scanner.export.formats import FORMATS

    kb = scanner.open_kb(LIBRARY)

    def run(content: bytes) -> None:
        kb.query(text(content))
        for target in FORMATS:
            with suppress(scanner.ScannerError):
                kb.translate(text(content), target)

    return run, [
        "answer(count(book(author_2(authorid('Mara Quill')))))",
        "exclude(book(all), greater(pages_1(all), -3.5e2))",
        "largest_one(price_1(union(book(all), recent(branch(all)))))",
        "most(author(author_1(book(all))))",
        'divide(sum(pages_1(book(all))), total_copies_1(bookid("Nine Lanterns")))',
    ]


def prolog(scratch: Path) -> Target:
    import scanner

    facts = "% city(name, state, people)\ncity('St. Anne''s', [a, \"b\"], -1.5e3).\n"
    facts += "/* c */ :- x.\nborder(a, b) :- c."
    return as_file(scratch / "facts.pl", scanner.open_kb), [
        facts,
        "state(ohio, 0'a, 0x1F, 'a\\n').\nhigh(f(1)).",
    ]


def domain(scratch: Path) -> Target:
    import scanner

    def read(path: Path) -> object:
        return scanner.load(kb=[*sorted(LIBRARY.glob("*.csv")), path]).ask("recent branches")

    return as_file(scratch / "domain.toml", read), [(LIBRARY / "domain.toml").read_text()]


def questions(scratch: Path) -> Target:
    import scanner

    model = scanner.load(kb=LIBRARY)
    return lambda content: model.ask(text(content)).to_dict(), [
        "Which author has the most books?",
        "top 3 books by Mara Quill with between 1k and 2,000 pages, sorted by price",
        "average price of books not in Old Town since 2010-03-28 for each author",
        "is the longest book cheaper than twice $9.99 or 15% of all copies",
    ]


def pgn(scratch: Path) -> Target:
    from scanner.graphs import formats, pgn_text

    def read(path: Path) -> None:
        for graph in formats.read_file(path):
            (again,) = pgn_text.read([pgn_text.write(graph)])
            assert again.sorted() == graph.sorted()

    examples = list(formats.read_file(LIBRARY.parent / "graphs" / "chores.amr"))[:8]
    return as_file(scratch / "graphs.pgn", read), list(map(pgn_text.write, examples))


TARGETS = {target.__name__: target for target in (funql, prolog, domain, questions, pgn)}


def dictionary(seeds: list[str]) -> list[str]:
    """Pieces for the fuzzer to splice in: the seeds' words, the operators, and the grammar's phrases."""
    root = LIBRARY.parents[1]
    operators = re.findall(r"`(\w+\()", (root / "docs" / "funql.md").read_text())
    phrases = re.findall(r'"([a-z ]+)"', (root / "scanner" / "data" / "languages" / "en.toml").read_text())
    return sorted({*re.findall(r"\w+", " ".join(seeds), re.ASCII), *operators, *(f" {p} " for p in phrases)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("failure", nargs="?")
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as scratch:
        os.environ |= {"SCANNER_CACHE": f"{scratch}/cache", "SCANNER_EMBEDDINGS": "off"}
        (corpus := Path(scratch) / "corpus").mkdir()
        with atheris.instrument_imports(include=["scanner"]):
            from scanner.errors import ScannerError

            run, seeds = TARGETS[arguments.target](Path(scratch))
            for number, seed in enumerate(seeds):
                (corpus / str(number)).write_text(seed, encoding="utf-8")
                with suppress(ScannerError):
                    run(seed.encode())

        def attempt(content: bytes) -> None:
            with suppress(ScannerError):
                run(content)

        (words := Path(scratch) / "words").write_text("".join(f'"{word}"\n' for word in dictionary(seeds)))
        limits = [
            f"-dict={words}",
            f"-max_total_time={arguments.seconds}",
            "-timeout=10",
            "-rss_limit_mb=2048",
            "-seed=1",
        ]
        atheris.Setup([sys.argv[0], *limits, arguments.failure or str(corpus)], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
