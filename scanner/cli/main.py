"""The `scanner` command. Each subcommand imports what it needs when it runs, to keep start-up short."""

import io
import os
import sys

import typer

from scanner.cli import ask, convert, data, evaluate, init, inspect, query, search, serve, teach, train, tune
from scanner.cli.console import EXIT_ERROR, say
from scanner.errors import ScannerError

app = typer.Typer(
    help="Ask a knowledge base questions in plain language.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    ask.ask,
    ask.parse,
    teach.teach,
    query.query,
    inspect.inspect,
    init.init,
    train.train,
    tune.tune,
    evaluate.evaluate,
    convert.convert,
    serve.serve,
    serve.mcp,
):
    app.command()(command)
app.add_typer(search.app, name="search")
app.add_typer(data.app, name="data")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The locale may not have the user's characters.
    try:
        app(prog_name="scanner")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ScannerError, OSError) as problem:
        say(f"error: {problem}")
        sys.exit(EXIT_ERROR)
