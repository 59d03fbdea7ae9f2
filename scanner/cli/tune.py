"""`scanner tune`."""

from pathlib import Path
from typing import Any

import click

from scanner.cli import console
from scanner.cli.console import json_option
from scanner.cli.train import training_options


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
