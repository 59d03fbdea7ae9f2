"""`scanner train` and `scanner tune`."""

import os
from pathlib import Path
from typing import Any

import click

from scanner.cli import console
from scanner.cli.console import data_option, examples_option, json_option, kb_option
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
    """Train a parser on a data set, your examples or a KB's schema."""
    from scanner import api

    model = api.train(out, kb=console.open_kb_option(kb) if kb else None, **options)
    if os.environ.get("RANK", "0") != "0" and "processes" in model.training:
        return
    copied = ", with a copy of the KB," if model.kb.schema.classes else ""
    console.say(f"trained in {model.training['seconds']} s; the model{copied} is in {out}")


@click.command()
@training_options
@click.option("--dev", type=Path, metavar="FILE", help="Examples that score the trials.")
@click.option("--trials", type=click.IntRange(1), metavar="N", help="How many in all.")
@json_option
def tune(out: Path, kb: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Search for better settings, and train with the best. Run it again to go on where it stopped."""
    from scanner import tuning

    tuned = tuning.tune(out, kb=console.open_kb_option(kb) if kb else None, **options)
    best = out / "tuning" / "best.toml"
    if as_json:
        console.show_json({"metric": tuned.metric, "score": tuned.score, "config": str(best)})
    else:
        console.show(
            f"best {tuned.metric}: {tuned.score:.2f}. Its settings are in {best}, its model in {out}"
        )
