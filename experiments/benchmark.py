"""Times each feature through Python, the command line and HTTP, with peak memory.

python -m experiments.benchmark --models DIR [--only NAME ...] [--rows 10000]

A model that DIR lacks is trained there with its usual settings. Its inputs are its data set's test
texts. The rest run on a generated shop, and on one ten times as large. An input file
repeats its lines if there are too few.
"""

import argparse
import http.client
import json
import os
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import scanner
from experiments import load_tables
from experiments.serving import served
from experiments.timing import seconds

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MODELS = {
    "two-stage": {"data": "geoquery"},
    "two-stage-pretrained": {"data": "geoquery", "encoder": ENCODER},
    **{
        name: {"data": "geoquery", "parser": name}
        for name in ("seq2act", "seq2seq", "seq2tree", "coarse2fine")
    },
    "slots": {"data": "mit-restaurant", "parser": "slots"},
    "graph": {"data": "amr", "parser": "graph"},
}
ONE_AT_A_TIME = 60
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status > 1)
"""


class Feature(NamedTuple):
    name: str
    verb: str
    """`ask`, `parse` or `query`."""
    source: dict[str, Path]
    texts: Sequence[str]
    lines: int = 1000
    """The usual size of an input file."""


def command(*arguments: object) -> tuple[float, float]:
    """Its seconds, and the peak megabytes of its largest process."""
    line = [sys.executable, "-c", MEASURE, sys.executable, "-m", "scanner", *map(str, arguments)]
    run = subprocess.run(line, capture_output=True, text=True, check=False)
    if run.returncode:
        raise RuntimeError(run.stderr)
    took, memory = map(float, run.stdout.split())
    return took, memory


def each(run: Callable[[str], object], texts: Sequence[str]) -> float:
    """The median milliseconds, after one call that loads what is needed."""
    run(texts[-1])
    return 1000 * statistics.median(seconds(partial(run, text)) for text in texts[:ONE_AT_A_TIME])


def over_http(feature: Feature, options: Sequence[object]) -> float:
    field = {"ask": "question", "parse": "text", "query": "funql"}[feature.verb]
    with (
        served(*options) as server,
        closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as link,
    ):

        def post(text: str) -> None:
            body = json.dumps({field: text}).encode()
            link.request("POST", f"/{feature.verb}", body, {"content-type": "application/json"})
            reply = link.getresponse()
            assert reply.status == 200, reply.read()
            reply.read()

        return each(post, feature.texts)


def measure(feature: Feature, scratch: Path) -> list[str]:
    texts = feature.texts
    options = [part for name, path in feature.source.items() for part in (f"--{name}", path)]
    if feature.verb == "query":
        one: Any = scanner.open_kb(feature.source["kb"]).query
        many: Any = lambda forms: list(map(one, forms))  # noqa: E731
    else:
        model = scanner.load(**feature.source)
        one, many = getattr(model, feature.verb), getattr(model, f"{feature.verb}_many")
    single = each(one, texts)
    rest = texts[ONE_AT_A_TIME:][:300]
    batched = 1000 * seconds(lambda: many(rest)) / len(rest)
    start = min(command(feature.verb, *options, text) for text in texts[:2])
    cells = [
        f"{single:.2f}",
        f"{batched:.2f}",
        f"{over_http(feature, options):.2f}",
        f"{start[0]:.2f} s, {start[1]:.0f} MB",
    ]
    for size in (feature.lines, 10 * feature.lines):
        (lines := scratch / "lines.txt").write_text("\n".join(islice(cycle(texts), size)), encoding="utf-8")
        took, memory = command(feature.verb, *options, "--input", lines, "--json")
        cells.append(f"{size:,}: {size / took:,.0f}/s, {memory:.0f} MB")
    return cells


def test_texts(data: str) -> list[str]:
    if data == "amr":
        from scanner.data.graphs import read_graphs

        return [graph.input for graph in read_graphs(data, "test")]
    if data == "mit-restaurant":
        from scanner.data.slots import read_corpus

        return [" ".join(sentence.words) for sentence in read_corpus(data).test]
    from scanner.data.datasets import read_data_set

    return [example.question for example in read_data_set(data).test]


def shop_inputs(rows: int) -> Iterator[tuple[str, str]]:
    """Model-written questions and forms, about names and amounts drawn at random."""
    draw, customers = random.Random(0), list(load_tables.rows("customers", rows))
    for _ in range(25):
        (_, name, country), amount = draw.choice(customers), draw.randrange(1000)
        theirs, compatriots = f"customer_2(customerid('{name}'))", f"country_2('{country}')"
        yield f"how many orders does {name} have", f"count({theirs})"
        yield f"customers in {country}", f"customer({compatriots})"
        yield f"average total of the orders of {name}", f"avg(total_1({theirs}))"
        yield f"how many orders have a total over {amount}", f"count(greater(total_1(order(all)), {amount}))"


def shops(scratch: Path, rows: int) -> Iterator[Feature]:
    for size in (rows, 10 * rows):
        (folder := scratch / str(size)).mkdir()
        load_tables.write(folder, size)
        questions, forms = zip(*shop_inputs(size), strict=True)
        yield Feature(f"query, {size:,} rows", "query", {"kb": folder / "csv"}, forms)
        yield Feature(f"grammar, {size:,} rows", "ask", {"kb": folder / "csv"}, questions, 100)


def whole_commands(
    scratch: Path, rows: int, wanted: Callable[[str], bool]
) -> Iterator[tuple[str, list[object]]]:
    """Those that have no batch form, at each size."""
    for size in (rows, 10 * rows):
        tables, database = scratch / str(size) / "csv", scratch / str(size) / "shop.sqlite"
        yield f"inspect SQLite, {size:,} rows, first time", ["inspect", "--kb", database]
        yield f"inspect SQLite, {size:,} rows, again", ["inspect", "--kb", database]
        yield f"teach, {size:,} rows", ["teach", "--kb", tables, "--word", "buyer", "--means", "customer"]
        if wanted("convert"):
            graphs = (Path(__file__).parents[1] / "data" / "graphs" / "chores.amr").read_text()
            copies = size // 10 // graphs.count("# ::snt")
            (source := scratch / f"{size}.amr").write_text("\n\n".join([graphs] * copies))
            name = f"convert, {copies * graphs.count('# ::snt'):,} graphs"
            yield name, ["convert", source, source.with_suffix(".mrp")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument(
        "--only", nargs="*", help=f"of query, grammar, inspect, teach, convert, {', '.join(MODELS)}"
    )
    parser.add_argument("--rows", type=int, default=10_000)
    arguments = parser.parse_args()

    def wanted(name: str) -> bool:
        return not arguments.only or name.replace(",", " ").split()[0] in arguments.only

    with TemporaryDirectory() as temporary:
        scratch, os.environ["SCANNER_CACHE"] = Path(temporary), f"{temporary}/cache"
        features = [feature for feature in shops(scratch, arguments.rows) if wanted(feature.name)]
        for name in filter(wanted, MODELS):
            if not (folder := arguments.models / name).exists():
                scanner.train(folder, **MODELS[name])
            verb = "ask" if MODELS[name]["data"] == "geoquery" else "parse"
            features.append(
                Feature(
                    name,
                    verb,
                    {"model": folder},
                    test_texts(MODELS[name]["data"]),
                    100 if name == "graph" else 1000,
                )
            )
        print("| Feature | Python, ms | In a batch, ms | HTTP, ms | Command | `--input` | Ten times |")
        print("| --- " * 7 + "|")
        for feature in features:
            print("|", " | ".join([feature.name, *measure(feature, scratch)]), "|", flush=True)
        print("\n| Command | s | MB |\n| --- | --- | --- |")
        for name, line in whole_commands(scratch, arguments.rows, wanted):
            if wanted(name):
                print("| {} | {:.2f} | {:.0f} |".format(name, *command(*line)), flush=True)


if __name__ == "__main__":
    main()
