"""`scanner tune`."""

from pathlib import Path

import click

from scanner.cli import console
from scanner.cli.console import data_option, examples_option, json_option, kb_option
from scanner.cli.train import (
    config_option,
    encoder_option,
    out_option,
    parser_option,
    seed_option,
    supervision_option,
)


@click.command()
@out_option
@data_option
@kb_option
@examples_option
@click.option("--dev", type=Path, metavar="FILE", help="Examples that score the trials.")
@parser_option
@encoder_option
@supervision_option
@config_option
@click.option("--trials", type=click.IntRange(1), metavar="N", help="How many in all.")
@seed_option
@json_option
def tune(
    out: Path,
    data: str | None,
    kb: tuple[str, ...],
    examples: Path | None,
    dev: Path | None,
    parser: str | None,
    encoder: str | None,
    supervision: str,
    config: Path | None,
    trials: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Search for better settings, and train with the best. Run it again to go on where it stopped."""
    from scanner import tuning

    tuned = tuning.tune(
        out,
        data=data,
        kb=console.open_kb_option(kb) if kb else None,
        examples=examples,
        dev=dev,
        parser=parser,
        encoder=encoder,
        supervision=supervision,
        config=config,
        trials=trials,
        seed=seed,
    )
    best = out / "tuning" / "best.toml"
    if as_json:
        console.show_json({"metric": tuned.metric, "score": tuned.score, "config": str(best)})
    else:
        console.show(
            f"best {tuned.metric}: {tuned.score:.2f}. Its settings are in {best}, its model in {out}"
        )
