"""Fuzzes one of Scanner's readers with atheris. Any failure but a `ScannerError` is a fault.

python -m experiments.fuzz TARGET [--seconds 60]

The seconds are processor time. An input may take 2 GB, and 30 seconds by the clock. The first input
for each place that fails is written to the current folder; give its file after TARGET to run it again.
"""

import argparse
import logging
import os
import random
import re
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import atheris
import msgspec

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


def inspected(*paths: Path) -> None:
    """What `scanner inspect --out -` does, which passes by the cache, and a query of each property."""
    from scanner.kb import locations, overview, sources
    from scanner.schema.domain import Domain

    found, stated = locations.resolve(paths)
    if not all(isinstance(source, Path) and source.resolve().parent == paths[0].parent for source in found):
        return  # A domain file may name any folder or endpoint.
    kb = sources.read_kb(found, stated or Domain(), strict=False)
    overview.overview(kb)
    overview.domain_file(kb, found, stated or Domain(), Path())
    for name in list(kb.schema.properties)[-2:]:
        kb.query(f"{name}_1(all)")


FACTS = "team(red). team(blue).\nriver(ohio, 1569, [red, blue]).\n"


def prolog(scratch: Path) -> Target:
    return as_file(scratch / "facts.pl", inspected), [
        "% city(Name, State, People)\ncity('St. Anne''s', [a, \"b\"], -1.5e3).\ncity(b, [], 2).",
        "/* c */ :- x.\nborder(a, b) :- c.\na --> b.\n?- go.\nbare.\nok(a).",
        "state(ohio, 'a\\n\\x41\\\\u0041').\nhigh(f(1)).\nborn(ann, date(2010, 3, 28)).",
        "trip(ann, rome, 3). trip(ann, oslo, '1,5'). trip(bob, rome). paid(ann, yes). paid(bob, no).",
        FACTS,
    ]


def table(scratch: Path) -> Target:
    return as_file(scratch / "items.csv", inspected), [
        "Report\n\n,2010,,2020,\nLand,Men,Women,Men,Women\nN,1,2,3,4\nS,5,6,7*,8\nTotal,6,8,10,12\n[1] a",
        'Name;Paid;Sum;Day\n;;EUR;\nAnn;x;"1.200,5";1.2.2020\nBob;;(3);Mar 3, 2020\nCy;x;$1.5M;\nMean;;4;',
        "Id,Tags,,Id,Boss\n1,a;b,,1,2\n2,b;a,,2,1\n3,a,,,\n4,b,,,\n\nTeams\nTeam,Size\nRed,3 kg\nBlue,4 kg",
        "Area\tRep\tSales\nN\tA\t1\n\tB\t2\nN Total\t\t3\nS\tC\t4\n\tD\t5\nMax\t\t5\nMin\t\t1",
        "Item,Cost\nHOME,\nRent,9\nFOOD,\nRice,4\n\nItem,Cost\n'Tea',=\"007\"",
        "a|likes|b\nb|likes|c\na|type|person\na|age|3\nb|label|Bee",
    ]


def domain(scratch: Path) -> Target:
    sources = {
        "books.csv": "Id,Title,Pages,Shelf,Day\n1,Dune,412,a,1/2/2020\n2,Emma,90,b,13/2/2020\n",
        "shelves.csv": "Code,Room\na,x;y\nb,y\n",
        "facts.pl": FACTS,
        "more.ttl": "<a:x> a <a:Pet>; <a:name> 'Rex'; <a:born> '1/2/2020'; <a:pal> [ <a:age> 3 ].",
    }
    for name, content in sources.items():
        (scratch / name).write_text(content)
    books, facts = 'sources=["books.csv"]\n', 'sources=["facts.pl"]\n'
    both = 'sources=["books.csv","shelves.csv"]\n'
    return as_file(scratch / "some.toml", inspected), [
        books + '[tables.books]\nclass="tome"\nkey=["Id"]\nlabel=["Title"]\naliases=["Shelf"]\nheader=1',
        books + '[tables.books.column]\nPages={kind="text",missing=["90"]}\nDay={dates="dmy",ignore=false}',
        books + '[tables.books]\ncolumns=["a","b","c","d","e"]\nwithin="item"\ndecimal=","',
        both + '[tables.books]\nrole="extension"\nlinks=[{columns=["Shelf"],to="shelves",on=["Code"]}]',
        both + '[tables.shelves]\nrole="class"\ncolumn.Room={separator=";",property="pages2",exact=true}',
        facts + '[tables.river]\ncolumns=["n","l","t"]\nfacts=["river(riverid(n))","len(riverid(n),l)"]',
        facts + '[classes.team]\nparents=["river"]\nconstructor="t"\n[synonyms]\n"t(red)"=["Reds"]',
        facts + '[properties.p]\ndefine="divide(river_arg2_1(it),2)"\ndomain=["river"]\nhigh=["big"]',
        facts
        + '[definitions.long]\ndefine=["greater(river_arg2_1(X),3)"]\n[classes.river]\nsize="river_arg2"',
        facts + 'format=1\n[properties.river_arg3]\nlinks=[["river","team"]]\n[classes.team]\nignore=true',
        'sources=["more.ttl"]\n[rdf]\nlanguage="de"\nlabels=[["a:name"]]\n[classes.dog]\nrdf={iris=["a:Pet"]}',
        'sources=["more.ttl"]\n[properties.b]\nkind="date"\nrdf={iri="a:born",rewrites=["day_first"]}',
    ]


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


TARGETS = {target.__name__: target for target in (funql, prolog, table, domain, questions, pgn)}


def dictionary(target: str, seeds: list[str]) -> list[str]:
    """Pieces for the fuzzer to splice in: the seeds' words and lines, and the terms of the manual."""
    root = LIBRARY.parents[1]
    page = {"domain": "domain-file", "prolog": "knowledge-bases", "table": "knowledge-bases"}.get(target)
    manual = (root / "docs" / f"{page or 'funql'}.md").read_text()
    terms = re.findall(r"`([^`\n]+)`" if page else r"`(\w+\()", manual)
    pieces = {
        *terms,
        *re.findall(r"\w+", " ".join(seeds)),
        *(f"{line}\n" for s in seeds for line in s.split("\n")),
    }
    if target == "questions":
        wording = (root / "scanner" / "data" / "languages" / "en.toml").read_text()
        pieces |= {f" {phrase} " for phrase in re.findall(r'"([a-z ]+)"', wording)}
    encoded = (piece.encode() for piece in sorted(pieces))
    return ['"' + "".join(f"\\x{byte:02x}" for byte in piece) + '"' for piece in encoded if len(piece) <= 64]


def toml_mutator(seeds: list[str]) -> Callable[[bytes, int, int], bytes]:
    """Changed bytes are seldom TOML, so most changes graft a field of one seed, or a word, into another."""

    def fields(tree: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Any, tuple[Any, ...]]]:
        for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
            yield tree, key, (*path, key)
            yield from fields(tree[key], (*path, key))

    pool = [field for seed in seeds for field in fields(msgspec.toml.decode(seed))]
    words = [*re.findall(r'"([^"]*)"', " ".join(seeds)), *re.findall(r"\w+", " ".join(seeds)), "", "relation"]

    def mutate(content: bytes, most: int, seed: int) -> bytes:
        draw = random.Random(seed)
        with suppress(msgspec.DecodeError, ValueError, IndexError, TypeError):
            holder, key, path = draw.choice(list(fields(tree := msgspec.toml.decode(content))))
            value = holder[key]
            if draw.random() < 0.8:
                if isinstance(value, dict):
                    other, name, _ = draw.choice(
                        [f for f in pool if f[2][0] == path[0] and len(f[2]) == len(path) + 1]
                    )
                    value[name if draw.random() < 0.8 else draw.choice(words)] = other[name]
                elif isinstance(value, list):
                    holder[key] = draw.choice([value[1:], value * 2, [*value, draw.choice(words)]])
                elif isinstance(value, str):
                    holder[key] = value.replace(
                        draw.choice([value, *re.findall(r"\w+", value)]), draw.choice(words)
                    )
                else:
                    holder[key] = not value if isinstance(value, bool) else draw.randrange(-1, 5)
                other, name, _ = draw.choice([field for field in pool if len(field[2]) == 1])
                return msgspec.toml.encode({str(name): other[name]} | tree if draw.random() < 0.1 else tree)[
                    :most
                ]
        return atheris.Mutate(content, most)

    return mutate


def guarded(
    run: Callable[[bytes], object], target: str, seconds: int, scratch: str
) -> Callable[[bytes], None]:
    """Goes on after a fault, so that one run finds every kind."""
    from scanner.errors import ScannerError

    inputs, faults, end = count(1), set(), time.process_time() + seconds

    def attempt(content: bytes) -> None:
        try:
            run(content)
        except ScannerError:
            pass
        except Exception as fault:
            place = traceback.extract_tb(fault.__traceback__)[-1]
            if (kind := (type(fault), place.filename, place.lineno)) not in faults:
                faults.add(kind)
                Path(f"fault-{target}-{len(faults)}").write_bytes(content)
                print(
                    f"fault-{target}-{len(faults)}:", *traceback.format_exception(fault, limit=-4), flush=True
                )
        if (tried := next(inputs)) and time.process_time() > end:
            print(f"{target}: {tried:,} inputs in {seconds} s, {len(faults)} kinds of fault", flush=True)
            shutil.rmtree(scratch)
            os._exit(bool(faults))  # libFuzzer would take any other exit for a crash

    return attempt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("failure", nargs="?")
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as folder:
        scratch = os.path.realpath(folder)
        os.environ |= {"SCANNER_CACHE": f"{scratch}/cache", "SCANNER_EMBEDDINGS": "off"}
        (corpus := Path(scratch) / "corpus").mkdir()
        with atheris.instrument_imports(include=["scanner"]):
            from scanner.errors import ScannerError

            run, seeds = TARGETS[arguments.target](Path(scratch))
            for number, seed in enumerate(seeds):
                (corpus / str(number)).write_text(seed, encoding="utf-8")
                with suppress(ScannerError):
                    run(seed.encode())
        (words := Path(scratch) / "words").write_text("\n".join(dictionary(arguments.target, seeds)))
        limits = [f"-dict={words}", "-timeout=30", "-rss_limit_mb=2048", "-seed=1", "-verbosity=0"]
        attempt = guarded(run, arguments.target, arguments.seconds, scratch)
        options = {"custom_mutator": toml_mutator(seeds)} if arguments.target == "domain" else {}
        atheris.Setup([sys.argv[0], *limits, arguments.failure or str(corpus)], attempt, **options)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
