"""`scanner tune`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import console
from scanner.cli.console import DataOption, ExamplesOption, JsonOption, KBOption
from scanner.cli.train import (
    ConfigOption,
    EncoderOption,
    OutOption,
    ParserOption,
    SeedOption,
    SupervisionOption,
)


def tune(
    out: OutOption,
    data: DataOption = None,
    kb: KBOption = None,
    examples: ExamplesOption = None,
    dev: Annotated[Path | None, typer.Option(metavar="FILE", help="Examples that score the trials.")] = None,
    parser: ParserOption = None,
    encoder: EncoderOption = None,
    supervision: SupervisionOption = "forms",
    config: ConfigOption = None,
    trials: Annotated[int | None, typer.Option(metavar="N", min=1, help="How many in all.")] = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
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
