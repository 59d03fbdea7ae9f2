"""The features that take one text at a time. A trained model's texts are its data set's test part."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import scanner
from experiments.agreement.servers import oxigraph
from experiments.benchmark.interfaces import client, command
from experiments.benchmark.shop import Shop
from experiments.timing import seconds
from scanner.data.datasets import read_data_set
from scanner.data.graphs import read_graphs
from scanner.data.queries import read_query_set
from scanner.data.slots import read_corpus

COLUMNS = ("Feature", "Python, ms", "In a batch, ms", "HTTP, ms", "Command", "`--input`", "Ten times")
MODELS = {
    "two-stage": {"data": "geoquery"},
    "two-stage-pretrained": {"data": "geoquery", "encoder": "sentence-transformers/all-MiniLM-L6-v2"},
    **{
        name: {"data": "geoquery", "parser": name}
        for name in ("seq2act", "seq2seq", "seq2tree", "coarse2fine")
    },
    "slots": {"data": "mit-restaurant", "parser": "slots"},
    "slots-reranked": {"data": "mit-restaurant", "parser": "slots", "encoder": "none"},
    "graph": {"data": "amr", "parser": "graph"},
}
_ONE_AT_A_TIME, _IN_A_BATCH = 60, 300


class Action(NamedTuple):
    """One thing that users do, as each interface spells it."""

    words: tuple[str, ...]
    route: str
    field: str
    one: Callable[[Any, str], object]
    many: Callable[[Any, Sequence[str]], object] | None = None
    opener: Callable[..., object] = scanner.load
    options: dict[str, str] = {}


ASK = Action(("ask",), "/ask", "question", lambda m, text: m.ask(text), lambda m, texts: m.ask_many(texts))
PARSE = Action(
    ("parse",), "/parse", "text", lambda m, text: m.parse(text), lambda m, texts: m.parse_many(texts)
)
QUERY = Action(
    ("query",), "/query", "funql", lambda kb, form: kb.query(form), opener=lambda kb: scanner.open_kb(kb)
)
TRANSLATE = QUERY._replace(one=lambda kb, form: kb.translate(form, "sql"), options={"to": "sql"})
SEARCH = ASK._replace(words=("search", "run"), opener=lambda model: scanner.load_search(model))


class Feature(NamedTuple):
    name: str
    action: Action
    source: dict[str, Path | str]
    texts: Sequence[str]
    lines: int = 1000
    """The usual size of an input file. It repeats the texts if there are too few."""

    def measure(self, scratch: Path) -> list[str]:
        action, texts, opened = self.action, self.texts, self.action.opener(**self.source)
        one, rest = partial(action.one, opened), texts[_ONE_AT_A_TIME:][:_IN_A_BATCH]
        times = [_median(one, texts)]
        batch = partial(action.many, opened, rest) if action.many else lambda: list(map(one, rest))
        times.append(seconds(batch) / len(rest))
        with client(*_flags(self.source)) as server:
            post = partial(server.call, "POST", action.route)
            times.append(_median(lambda text: post({action.field: text, **action.options}), texts))
        run = partial(command, *action.words, *_flags(self.source | action.options))
        cells = [self.name, *(f"{1000 * time:.2f}" for time in times), str(min(map(run, texts[:3])))]
        for size in (self.lines, 10 * self.lines):
            (lines := scratch / "lines.txt").write_text("\n".join(islice(cycle(texts), size)), "utf-8")
            cost = run("--input", lines, "--json")
            cells.append(f"{size:,}: {size / cost.seconds:,.0f}/s, {cost.megabytes:.0f} MB")
        return cells


def features(shops: Sequence[Shop], models: Path, wanted: Callable[[str], bool]) -> Iterator[Feature]:
    made = (_of_shop(shop, wanted) for shop in shops)
    yield from (feature for feature in chain(*made) if wanted(feature.name))
    if wanted("endpoint"):  # Every process finds its schema anew, which takes long in the larger shop.
        with oxigraph(shops[0].rdf) as url:
            questions = [question for question, _ in shops[0].pairs(100)]
            yield Feature(f"endpoint, {shops[0].rows:,} rows", ASK, {"kb": url}, questions, 20)
    if wanted("intents"):
        if not (folder := models / "intents").exists():
            scanner.train_search(folder, data="snips")
        queries = [query.question for query in read_query_set("snips").test]
        yield Feature("intents", SEARCH, {"model": folder}, queries)
    for name in filter(wanted, MODELS):
        data = MODELS[name]["data"]
        if not (folder := models / name).exists():
            scanner.train(folder, **MODELS[name])
        action = ASK if data == "geoquery" else PARSE
        yield Feature(name, action, {"model": folder}, _test_texts(data), 100 if name == "graph" else 1000)


def _of_shop(shop: Shop, wanted: Callable[[str], bool]) -> Iterator[Feature]:
    questions, forms = zip(*shop.pairs(100), strict=True)
    size = f"{shop.rows:,} rows"
    yield Feature(f"query, {size}", QUERY, {"kb": shop.csv}, forms)
    yield Feature(f"translate to SQL, {size}", TRANSLATE, {"kb": shop.csv}, forms)
    yield Feature(f"grammar, {size}", ASK, {"kb": shop.csv}, questions, 100)
    if wanted("search"):
        domains = {"shop": shop.csv, "library": Path(__file__).parents[2] / "data" / "library"}
        members = {name: scanner.load(kb=kb) for name, kb in domains.items()}
        scanner.train_search(folder := shop.folder / "search", models=members)
        yield Feature(f"search of two KBs, {size}", SEARCH, {"model": folder}, questions, 100)
    if wanted("lists"):
        scanner.from_word_lists(shop.lists, folder := shop.folder / "listed")
        yield Feature(f"lists of {len(shop.customers):,} names", PARSE, {"model": folder}, questions)


def _test_texts(data: str) -> list[str]:
    if data == "amr":
        return [graph.input for graph in read_graphs(data, "test")]
    if data == "mit-restaurant":
        return [" ".join(sentence.words) for sentence in read_corpus(data).test]
    return [example.question for example in read_data_set(data).test]


def _median(run: Callable[[str], object], texts: Sequence[str]) -> float:
    """In seconds, after one call that loads what is needed."""
    run(texts[-1])
    return statistics.median(seconds(partial(run, text)) for text in texts[:_ONE_AT_A_TIME])


def _flags(options: dict[str, Any]) -> list[object]:
    return [part for name, value in options.items() for part in (f"--{name}", value)]
