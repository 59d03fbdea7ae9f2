"""`scanner train`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import console
from scanner.cli.console import DataOption, ExamplesOption, KBOption


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")],
    data: DataOption = None,
    kb: KBOption = None,
    examples: ExamplesOption = None,
    parser: Annotated[str, typer.Option(metavar="NAME", help="The parser.")] = "scanner",
    encoder: Annotated[str, typer.Option(metavar="NAME", help="What reads the question.")] = "bilstm",
    supervision: Annotated[str, typer.Option(metavar="KIND", help="What it learns from.")] = "forms",
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Settings, in TOML.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")] = 0,
) -> None:
    """Train a parser from a data set, from your examples, or from a KB's schema alone."""
    from scanner import api

    model = api.train(
        out,
        data=data,
        kb=console.open_kb_option(kb) if kb else None,
        examples=examples,
        parser=parser,
        encoder=encoder,
        supervision=supervision,
        config=config,
        seed=seed,
    )
    console.say(f"trained in {model.training['seconds']} s; the model, with a copy of the KB, is in {out}")
