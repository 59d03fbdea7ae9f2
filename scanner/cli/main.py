"""The `scanner` command. Each subcommand imports what it needs when it runs, to keep start-up short."""

import io
import os
import sys
from pkgutil import resolve_name

import click

from scanner.cli.console import EXIT_ERROR, say
from scanner.errors import ScannerError

_EXIT_INTERRUPTED = 130
_COMMANDS = {
    "ask": "ask:ask",
    "parse": "ask:parse",
    "teach": "teach:teach",
    "query": "query:query",
    "inspect": "inspect:inspect",
    "init": "init:init",
    "train": "train:train",
    "tune": "tune:tune",
    "evaluate": "evaluate:evaluate",
    "convert": "convert:convert",
    "serve": "serve:serve",
    "mcp": "serve:mcp",
    "search": "search:app",
    "data": "data:app",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"scanner.cli.{_COMMANDS[cmd_name]}") if cmd_name in _COMMANDS else None


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The locale may not have the user's characters.
    app = _Commands(help="Ask a knowledge base questions in plain language.")
    try:
        sys.exit(app(prog_name="scanner", standalone_mode=False, show_default=True) or 0)
    except click.ClickException as problem:
        problem.show()
        sys.exit(EXIT_ERROR)
    except click.Abort:
        sys.exit(_EXIT_INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ScannerError, OSError) as problem:
        say(f"error: {problem}")
        sys.exit(EXIT_ERROR)
