"""`scanner search`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from scanner.cli import console, inputs
from scanner.cli.ask import show_answer
from scanner.cli.console import data_option, json_option, say, show
from scanner.cli.job import Job, Piece, not_text
from scanner.cli.train import out_option
from scanner.errors import DataError

if TYPE_CHECKING:
    from scanner.kb.knowledge_base import KnowledgeBase
    from scanner.search.pipeline import Routed, Search

app = click.Group("search", help="Route queries, detect intents, and parse with word lists.")

models_option = click.option(
    "--model", type=Path, multiple=True, metavar="DIR", help="Repeat it for each domain."
)
labelled_option = click.option(
    "--examples",
    type=Path,
    metavar="FILE",
    help="JSON Lines, CSV or TSV with question, and domain or intent.",
)


@app.command()
@inputs.text_argument("query")
@models_option
@json_option
@inputs.input_options
def run(
    query: str | None,
    model: tuple[Path, ...],
    as_json: bool,
    source: str | None,
    workers: int | None,
    ray: str | None,
) -> None:
    """Give a query's domain, its intent, and its answer or parse."""
    inputs.check_input(query, source, ray)
    job = _Routing(model, (), as_json)
    if query is None:
        inputs.run_lines(job, source, workers, ray)
    else:
        raise console.exit_for(job.show(job.load(), [query])[0].status)


class _Routing(Job["Search"]):
    def load(self) -> Search:
        from scanner.search.api import load_search

        return load_search(*self.models)

    def knowledge_bases(self, loaded: Search) -> list[KnowledgeBase]:
        return [model.kb for model in loaded.models.values()]

    def show_piece(self, loaded: Search, piece: Piece) -> None:
        self.show(loaded, piece.lines)

    def show(self, search: Search, queries: Sequence[str]) -> list[Routed]:
        from scanner.search.pipeline import Routed

        results = [
            Routed(question=query, status="error", message=fault) if (fault := not_text(query)) else routed
            for query, routed in zip(queries, search.ask_many(queries), strict=True)
        ]
        for routed in results:
            if self.as_json:
                console.show_json(routed.to_dict())
            else:
                _show_routed(routed)
        return results


def _show_routed(routed: Routed) -> None:
    from scanner.parsers.answer import Answer

    fields = {
        "Query": routed.question,
        "Domain": routed.domain and f"{routed.domain}  (confidence {routed.domain_confidence:.0%})",
        "Intent": routed.intent and f"{routed.intent}  (confidence {routed.intent_confidence:.0%})",
    }
    console.show_fields({title: [text or ""] for title, text in fields.items()})
    if isinstance(routed.result, Answer):
        show_answer(routed.result, echo=False)
    else:
        terms = console.frame_text(routed.result.frame) if routed.result else ""
        console.show_fields({"Terms": [terms], "Note": [routed.message or ""]})
        show()


@app.command()
@out_option
@models_option
@labelled_option
@data_option
@click.option("--vectors/--no-vectors", default=True, help="Try pretrained vectors on labelled queries.")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed gives the same model.")
def train(
    out: Path, model: tuple[Path, ...], examples: Path | None, data: str | None, vectors: bool, seed: int
) -> None:
    """Train the domain and intent classifiers. Models need no labelled queries."""
    from scanner.search.api import train_search

    train_search(out, models=model or (), examples=examples, data=data, vectors=vectors, seed=seed)
    say(f"the pipeline{', with a copy of each model and its KB,' if model else ''} is in {out}")


@app.command()
@models_option
@labelled_option
@data_option
@json_option
def evaluate(model: tuple[Path, ...], examples: Path | None, data: str | None, as_json: bool) -> None:
    """Score domains and intents on your queries or a data set."""
    from scanner.data.queries import read_queries, read_query_set
    from scanner.search.api import load_search

    if (data is None) == (examples is None):
        raise DataError("give either --data NAME or --examples FILE")
    queries = read_queries(examples) if examples else read_query_set(data or "").test
    scores = load_search(*model).evaluate(queries)
    if as_json:
        console.show_json(scores)
    else:
        console.show_scores(scores)


@app.command()
@click.argument("files", type=Path, nargs=-1, required=True)
@out_option
def lists(files: tuple[Path, ...], out: Path) -> None:
    """Build a parser from typed word lists alone. `scanner parse --model DIR` then finds their terms."""
    from scanner.search.api import from_word_lists

    console.say_notes(from_word_lists(files, out).kb)
    say(f"the parser, with a copy of the lists, is in {out}")
