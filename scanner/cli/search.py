"""`scanner search`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import console
from scanner.cli.ask import batches_of, exit_for
from scanner.cli.console import DataOption, InputOption, JsonOption, say, show
from scanner.cli.printing import not_text, show_full
from scanner.errors import DataError

app = typer.Typer(
    help="Route queries among models, detect intents, and parse with word lists.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Models = Annotated[
    list[Path] | None, typer.Option("--model", metavar="DIR", help="Repeat it for each domain.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")]
Labelled = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="JSON Lines, CSV or TSV with question, and domain or intent."),
]


@app.command()
def run(
    query: Annotated[str | None, typer.Argument(help="Leave it out for a prompt.")] = None,
    model: Models = None,
    source: InputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give a query's domain, that domain's answer or parse, and its intent."""
    from scanner.parsers.answer import Answer
    from scanner.search.api import load_search
    from scanner.search.pipeline import Routed

    batches = batches_of(query, source)
    search = load_search(*model or ())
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
def train(
    out: Out,
    model: Models = None,
    examples: Labelled = None,
    data: DataOption = None,
    vectors: Annotated[bool, typer.Option(help="Try pretrained vectors on labelled queries.")] = True,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")] = 0,
) -> None:
    """Train the domain and intent classifiers. Models need no labelled queries."""
    from scanner.search.api import train_search

    train_search(out, models=model or (), examples=examples, data=data, vectors=vectors, seed=seed)
    say(f"the pipeline{', with a copy of each model and its KB,' if model else ''} is in {out}")


@app.command()
def evaluate(
    model: Models = None, examples: Labelled = None, data: DataOption = None, as_json: JsonOption = False
) -> None:
    """Score domains and intents on your queries, or on a data set's test part."""
    from scanner.data.queries import read_queries, read_query_set
    from scanner.search.api import load_search

    if (data is None) == (examples is None):
        raise DataError("give either --data NAME or --examples FILE")
    queries = read_queries(examples) if examples else read_query_set(data or "").test
    scores = load_search(*model or ()).evaluate(queries)
    if as_json:
        console.show_json(scores)
    else:
        show("\n".join(f"{name.replace('_', ' '):20} {value:g}" for name, value in scores.items()))


@app.command()
def lists(
    files: Annotated[list[Path], typer.Argument(help="Text files named for their type, or folders of them.")],
    out: Out,
) -> None:
    """Build a parser from typed word lists alone. `scanner parse --model DIR` then finds their terms."""
    from scanner.search.api import from_word_lists

    model = from_word_lists(files, out)
    for note in model.kb.notes:
        say(f"note: {note}")
    say(f"the parser, with a copy of the lists, is in {out}")
