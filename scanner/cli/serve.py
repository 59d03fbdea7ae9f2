"""`scanner serve` and `scanner mcp`."""

import os
import signal
from contextlib import suppress
from typing import Any

import click

from scanner.cli.console import kb_option, say
from scanner.extras import require
from scanner.server.limits import SECONDS

models_option = click.option(
    "--model", multiple=True, metavar="DIR", help="A model folder or zip. Several go behind a classifier."
)
time_limit_option = click.option(
    "--time-limit",
    type=float,
    default=SECONDS,
    metavar="SECONDS",
    help="When a question or query is stopped.",
)


@click.command()
@models_option
@kb_option
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Any but loopback needs a token, in $SCANNER_TOKEN.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 picks a free one.")
@click.option("--workers", type=click.IntRange(1, 64), default=2, metavar="N", help="Processes that answer.")
@time_limit_option
@click.option("--read-only", is_flag=True, help="Allow no teaching or building.")
def serve(
    model: tuple[str, ...],
    kb: tuple[str, ...],
    host: str,
    port: int,
    workers: int,
    time_limit: float,
    read_only: bool,
) -> None:
    """Serve the workbench and an HTTP API. With neither --model nor --kb, it is the bundled world KB."""
    require("serve", "fastapi", "uvicorn", "fastapi_offline")
    from scanner.server import app
    from scanner.server.settings import Settings

    def ready(url: str, models: list[dict[str, Any]]) -> None:
        for note in (note for each in models for note in each["notes"] if kb):
            say(f"note: {note}")
        names = ", ".join(each["name"] for each in models) or "a classifier"
        say(f"serving {names} at {url} (API: {url}/docs); Ctrl-C stops it")

    # A terminal that closes stops it cleanly too, so that no upload is left behind. `nohup` still holds.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    token = os.environ.get("SCANNER_TOKEN") or None
    with suppress(KeyboardInterrupt):
        app.serve(Settings([*model], [*kb], host, token, workers, time_limit, read_only), port, ready)


@click.command()
@models_option
@kb_option
@time_limit_option
def mcp(model: tuple[str, ...], kb: tuple[str, ...], time_limit: float) -> None:
    """Be an MCP server on standard input and output. Its tools, ask and schema, only read."""
    require("mcp", "mcp")
    import asyncio

    from scanner.server.mcp_tools import serve_stdio
    from scanner.server.settings import Settings

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_stdio(Settings([*model], [*kb], workers=1, seconds=time_limit)))
