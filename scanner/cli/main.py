"""The `scanner` command. Each subcommand imports what it needs when it runs, to keep start-up short."""

import atexit
import gc
import io
import os
import sys
from pkgutil import resolve_name
from typing import Any, NoReturn

import click

from scanner.cli.console import EXIT_ERROR, say
from scanner.errors import ScannerError

_EXIT_INTERRUPTED, _EXIT_PIPE_CLOSED = 130, 141
"""As a shell reports those signals."""
_COMMANDS = {
    "ask": "ask:ask",
    "parse": "ask:parse",
    "teach": "teach:teach",
    "query": "query:query",
    "inspect": "inspect:inspect",
    "init": "init:init",
    "train": "train:train",
    "tune": "train:tune",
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

    def invoke(self, ctx: click.Context) -> Any:
        """Click would answer a closed pipe with status 1, which here means "not understood"."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                _flush()
        except BrokenPipeError:
            sys.exit(_EXIT_PIPE_CLOSED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="scanner-semparse", message="%(prog)s %(version)s")
def _scanner() -> None:
    """Ask a knowledge base questions in plain language.

    \b
    scanner ask "What is the capital of Peru?"
    scanner ask --kb sales.csv "total amount by region"
    """


def main() -> None:
    # Most of what a command makes lives until it ends, so looking for cycles often, or at exit, is waste.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Work is shared among processes, and NumPy's own threads in each would fight over the same cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.excepthook = _crash
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The locale may not have the user's characters.
    try:
        sys.exit(_scanner(prog_name="scanner", standalone_mode=False) or 0)
    except click.Abort:
        sys.exit(_EXIT_INTERRUPTED)
    except click.exceptions.NoArgsIsHelpError as problem:
        problem.show()
    except click.UsageError as problem:
        command = problem.ctx.command_path if problem.ctx else "scanner"
        say(f"error: {problem.format_message()} (see `{command} --help`)")
    except OSError as problem:
        say(f"error: {problem.filename}: {problem.strerror}" if problem.filename else f"error: {problem}")
    except ScannerError as problem:
        say(f"error: {problem}")
    sys.exit(EXIT_ERROR)


def _flush() -> None:
    """What cannot be written is given up, or Python would try again at exit, and change the status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _crash(*exception: Any) -> NoReturn:
    """A fault of ours has its traceback, and the status of an error."""
    sys.__excepthook__(*exception)
    sys.exit(EXIT_ERROR)
