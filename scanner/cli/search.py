"""`scanner search`."""

import sys
from pathlib import Path

import click

from scanner.cli import console
from scanner.cli.ask import batches_of, exit_for
from scanner.cli.console import data_option, input_option, json_option, say, show
from scanner.cli.printing import not_text, show_full
from scanner.cli.train import out_option
from scanner.errors import DataError

app = click.Group("search", help="Route queries among models, detect intents, and parse with word lists.")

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
@click.argument("query", required=False)
@models_option
@input_option
@json_option
def run(query: str | None, model: tuple[Path, ...], source: str | None, as_json: bool) -> None:
    """Give a query's domain, that domain's answer or parse, and its intent."""
    from scanner.parsers.answer import Answer
    from scanner.search.api import load_search
    from scanner.search.pipeline import Routed

    batches = batches_of(query, source)
    search = load_search(*model)
    for batch in batches:
        for routed in search.ask_many(batch):
            if problem := not_text(routed.question):
                routed = Routed(question=routed.question, status="error", message=problem)
            if as_json:
                console.show_json(routed.to_dict())
                continue
            result = routed.result
            fields = {
                "Query": routed.question,
                "Domain": routed.domain and f"{routed.domain}  (confidence {routed.domain_confidence:.0%})",
                "Intent": routed.intent and f"{routed.intent}  (confidence {routed.intent_confidence:.0%})",
            }
            console.show_fields({title: [text or ""] for title, text in fields.items()})
            if isinstance(result, Answer):
                show_full(result, echo=False)
            else:
                terms = console.frame_text(result.frame) if result else ""
                console.show_fields({"Terms": [terms], "Note": [routed.message or ""]})
                show()
        sys.stdout.flush()
    if query is not None:
        raise exit_for(routed.status)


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
    """Score domains and intents on your queries, or on a data set's test part."""
    from scanner.data.queries import read_queries, read_query_set
    from scanner.search.api import load_search

    if (data is None) == (examples is None):
        raise DataError("give either --data NAME or --examples FILE")
    queries = read_queries(examples) if examples else read_query_set(data or "").test
    scores = load_search(*model).evaluate(queries)
    if as_json:
        console.show_json(scores)
    else:
        show("\n".join(f"{name.replace('_', ' '):20} {value:g}" for name, value in scores.items()))


@app.command()
@click.argument("files", type=Path, nargs=-1, required=True)
@out_option
def lists(files: tuple[Path, ...], out: Path) -> None:
    """Build a parser from typed word lists alone. `scanner parse --model DIR` then finds their terms."""
    from scanner.search.api import from_word_lists

    model = from_word_lists(files, out)
    for note in model.kb.notes:
        say(f"note: {note}")
    say(f"the parser, with a copy of the lists, is in {out}")
