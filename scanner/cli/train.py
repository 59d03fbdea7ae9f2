"""`scanner train`."""

import os
from pathlib import Path
from typing import Any

import click

from scanner.cli import console
from scanner.cli.console import data_option, examples_option, kb_option
from scanner.config.parsers import KINDS

out_option = click.option("--out", type=Path, required=True, metavar="DIR", help="The model folder to write.")
parser_option = click.option("--parser", metavar="NAME", help=f"{', '.join(KINDS)}. By default the first.")
encoder_option = click.option(
    "--encoder", metavar="NAME", help="bilstm, or a pretrained encoder's hub name or folder."
)
logs_option = click.option("--logs", type=Path, metavar="DIR", help="Write TensorBoard logs here.")
training_options = console.options(
    out_option,
    data_option,
    kb_option,
    examples_option,
    parser_option,
    encoder_option,
    click.option("--supervision", default="forms", metavar="forms|answers", help="What it learns from."),
    click.option("--config", type=Path, metavar="FILE", help="Settings, in TOML."),
    click.option("--seed", type=int, default=0, metavar="N", help="The same seed gives the same model."),
)
"""Named as the arguments of `api.train` and `tuning.tune` are."""


@click.command()
@training_options
@logs_option
def train(out: Path, kb: tuple[str, ...], **options: Any) -> None:
    """Train a parser from a data set, from your examples, or from a KB's schema alone."""
    from scanner import api

    model = api.train(out, kb=console.open_kb_option(kb) if kb else None, **options)
    if os.environ.get("RANK", "0") != "0" and "processes" in model.training:
        return
    copied = ", with a copy of the KB," if model.kb.schema.classes else ""
    console.say(f"trained in {model.training['seconds']} s; the model{copied} is in {out}")
