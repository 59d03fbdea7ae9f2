"""`scanner train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import console
from scanner.cli.console import DataOption, ExamplesOption, KBOption

_PARSERS = "scanner (default), two-stage, grammar, seq2act, seq2seq, seq2tree, coarse2fine, slots or graph."
ParserOption = Annotated[str | None, typer.Option(metavar="NAME", help=_PARSERS)]
EncoderOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="bilstm, or a pretrained encoder's hub name or folder.")
]
OutOption = Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")]
SupervisionOption = Annotated[str, typer.Option(metavar="KIND", help="What it learns from.")]
ConfigOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Settings, in TOML.")]
SeedOption = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")]
LogsOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Write TensorBoard logs here.")]


def train(
    out: OutOption,
    data: DataOption = None,
    kb: KBOption = None,
    examples: ExamplesOption = None,
    parser: ParserOption = None,
    encoder: EncoderOption = None,
    supervision: SupervisionOption = "forms",
    config: ConfigOption = None,
    seed: SeedOption = 0,
    logs: LogsOption = None,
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
        logs=logs,
    )
    if os.environ.get("RANK", "0") != "0" and "processes" in model.training:
        return
    copied = ", with a copy of the KB," if model.kb.schema.classes else ""
    console.say(f"trained in {model.training['seconds']} s; the model{copied} is in {out}")
