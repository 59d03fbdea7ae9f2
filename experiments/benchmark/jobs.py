"""The features that take a whole file: opening a KB, teaching, training, evaluating and converting."""

import os
import shutil
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import scanner
from experiments.benchmark.interfaces import Client, client, command
from experiments.benchmark.shop import Shop
from experiments.timing import seconds

COLUMNS = ("Job", "Size", "Python, s", "HTTP, s", "Command", "Ten times")
_SAMPLES = Path(__file__).parents[2] / "data"
_SETTINGS = {"epochs": 5, "synthesised": 100}


class Job(NamedTuple):
    size: str
    words: list[object]
    python: Callable[[], object] | None = None
    http: Callable[[Client], object] | None = None
    """For a server that has the shop as its KB."""
    cached: bool = True
    """Whether the shop has been opened before."""


def measure(make: Callable[[Shop], Job], usual: Shop, larger: Shop) -> list[str]:
    def prepared(shop: Shop) -> Job:
        job = make(shop)
        if job.cached:
            scanner.open_kb(shop.csv)
        else:
            shutil.rmtree(os.environ["SCANNER_CACHE"], ignore_errors=True)
        return job

    costs = [str(command(*prepared(shop).words)) for shop in (usual, larger)]
    job, python, http = make(usual), "", ""
    if job.python:
        job.python()  # It imports what it needs.
        python = f"{seconds(prepared(usual).python):.3f}"
    if job.http:
        with client("--kb", usual.csv) as server:
            server.call("GET", "/schema")
            http = f"{seconds(partial(job.http, server)):.3f}"
    return [job.size, python, http, *costs]


def inspect(form: str, shop: Shop) -> Job:
    kb = getattr(shop, form)

    def review(server: Client) -> None:
        server.call("POST", f"{_uploaded(server, kb)}/review")

    return Job(f"{shop.rows:,} rows", ["inspect", "--kb", kb], lambda: scanner.open_kb(kb), review, False)


def reopen(shop: Shop) -> Job:
    return inspect("csv", shop)._replace(http=lambda server: server.call("GET", "/schema"), cached=True)


def teach(shop: Shop) -> Job:
    return Job(
        f"{shop.rows:,} rows",
        ["teach", "--kb", shop.csv, "--word", "buyer", "--means", "customer"],
        lambda: scanner.Teacher(scanner.load(kb=shop.csv)).word("patron", "customer"),
        lambda server: server.call("POST", "/teach", {"word": "shopper", "means": "customer"}),
    )


def evaluate(shop: Shop) -> Job:
    examples = shop.examples(count := shop.rows // 100)
    return Job(
        f"{count:,} questions",
        ["evaluate", "--kb", shop.csv, "--examples", examples],
        lambda: scanner.evaluate(scanner.load(kb=shop.csv), examples=examples),
        lambda server: server.call("POST", "/evaluate", {"examples": examples.read_text("utf-8")}),
    )


def train_forms(parser: str, shop: Shop) -> Job:
    examples = shop.examples(count := shop.rows // 50)

    def build(server: Client) -> None:
        route = _uploaded(server, shop.csv)
        server.call("PUT", f"{route}/examples", examples.read_bytes())
        server.call("POST", f"{route}/train", {"parser": parser, **_SETTINGS})
        while (state := server.call("GET", route)["state"]) != "ready":
            assert state != "failed", server.call("GET", route)
            time.sleep(0.05)

    job = _training(shop, count, parser=parser, examples=examples, kb=shop.csv)
    return job._replace(http=build if parser == "scanner" else None)


def train_slots(shop: Shop) -> Job:
    lines = (_SAMPLES / "slots" / "train.jsonl").read_text("utf-8").splitlines()
    examples = shop.write("slots.jsonl", islice(cycle(lines), count := shop.rows // 50))
    return _training(shop, count, parser="slots", examples=examples)


def train_graphs(shop: Shop) -> Job:
    examples = _graphs(shop, count := shop.rows // 50)
    return _training(shop, count, parser="graph", examples=examples, encoder="bilstm")


def convert(shop: Shop) -> Job:
    source = _graphs(shop, count := shop.rows // 10)
    return Job(f"{count:,} graphs", ["convert", source, source.with_suffix(".mrp")])


JOBS: dict[str, Callable[[Shop], Job]] = {
    "inspect CSV": partial(inspect, "csv"),
    "inspect SQLite": partial(inspect, "sqlite"),
    "inspect xlsx": partial(inspect, "xlsx"),
    "inspect N-Triples": partial(inspect, "rdf"),
    "inspect CSV again": reopen,
    "teach": teach,
    "evaluate the grammar": evaluate,
    "train the default parser": partial(train_forms, "scanner"),
    "train Seq2Act": partial(train_forms, "seq2act"),
    "train slots": train_slots,
    "train graphs": train_graphs,
    "convert": convert,
}


def _training(shop: Shop, count: int, **options: str | Path) -> Job:
    settings = ["[training]", *(f"{name} = {value}" for name, value in _SETTINGS.items())]
    options |= {"config": shop.write("config.toml", settings), "out": shop.folder / "trained"}
    words = ["train", *(f"--{name}={value}" for name, value in options.items())]
    return Job(f"{count:,} examples", words, partial(scanner.train, progress=False, **options))


def _graphs(shop: Shop, count: int) -> Path:
    blocks = (_SAMPLES / "graphs" / "chores.amr").read_text("utf-8").split("\n\n")
    graphs = [f"{block}\n" for block in blocks if "# ::snt" in block]
    return shop.write("graphs.amr", islice(cycle(graphs), count))


def _uploaded(server: Client, kb: Path) -> str:
    """The route of a new build that has the KB's files."""
    route = f"/builds/{server.call('POST', '/builds', {})['id']}"
    for file in kb.glob("*.csv") if kb.is_dir() else [kb]:
        server.call("PUT", f"{route}/files/{file.name}", file.read_bytes())
    return route
