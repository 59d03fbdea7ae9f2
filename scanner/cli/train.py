"""`scanner train`."""

import os
from pathlib import Path

import click

from scanner.cli import console
from scanner.cli.console import data_option, examples_option, kb_option

_PARSERS = "scanner (default), two-stage, grammar, seq2act, seq2seq, seq2tree, coarse2fine, slots or graph."
parser_option = click.option("--parser", metavar="NAME", help=_PARSERS)
encoder_option = click.option(
    "--encoder", metavar="NAME", help="bilstm, or a pretrained encoder's hub name or folder."
)
out_option = click.option("--out", type=Path, required=True, metavar="DIR", help="The model folder to write.")
supervision_option = click.option(
    "--supervision", default="forms", metavar="KIND", help="What it learns from."
)
config_option = click.option("--config", type=Path, metavar="FILE", help="Settings, in TOML.")
seed_option = click.option(
    "--seed", type=int, default=0, metavar="N", help="The same seed gives the same model."
)
logs_option = click.option("--logs", type=Path, metavar="DIR", help="Write TensorBoard logs here.")


@click.command()
@out_option
@data_option
@kb_option
@examples_option
@parser_option
@encoder_option
@supervision_option
@config_option
@seed_option
@logs_option
def train(
    out: Path,
    data: str | None,
    kb: tuple[str, ...],
    examples: Path | None,
    parser: str | None,
    encoder: str | None,
    supervision: str,
    config: Path | None,
    seed: int,
    logs: Path | None,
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
