"""`scanner serve` and `scanner mcp`."""

import os
from contextlib import suppress
from typing import Annotated, Any

import typer

from scanner.cli.console import KBOption, say
from scanner.extras import require
from scanner.server.limits import SECONDS

Models = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="DIR", help="A model folder or zip. Several go behind a classifier."),
]
TimeLimit = Annotated[float, typer.Option(metavar="SECONDS", help="When a question or query is stopped.")]


def serve(
    model: Models = None,
    kb: KBOption = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token, in $SCANNER_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Processes that answer.")] = 2,
    time_limit: TimeLimit = SECONDS,
    read_only: Annotated[bool, typer.Option("--read-only", help="Allow no teaching or building.")] = False,
) -> None:
    """Serve the workbench and an HTTP API. With neither --model nor --kb, it is the bundled world KB."""
    require("serve", "fastapi", "uvicorn", "fastapi_offline")
    from scanner.server import app
    from scanner.server.settings import Settings

    def ready(url: str, models: list[dict[str, Any]]) -> None:
        for note in (note for each in models for note in each["notes"] if kb):
            say(f"note: {note}")
        names = ", ".join(each["name"] for each in models)
        say(f"serving {names} at {url} (API: {url}/docs); Ctrl-C stops it")

    token = os.environ.get("SCANNER_TOKEN") or None
    with suppress(KeyboardInterrupt):
        app.serve(Settings(model or [], kb or [], host, token, workers, time_limit, read_only), port, ready)


def mcp(model: Models = None, kb: KBOption = None, time_limit: TimeLimit = SECONDS) -> None:
    """Be an MCP server on standard input and output, with read-only ask and schema tools."""
    require("mcp", "mcp")
    import asyncio

    from scanner.server.mcp_tools import serve_stdio
    from scanner.server.settings import Settings

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_stdio(Settings(model or [], kb or [], workers=1, seconds=time_limit)))
