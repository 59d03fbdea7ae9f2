"""`scanner evaluate`."""

from pathlib import Path

import click

from scanner.cli import console
from scanner.cli.console import data_option, examples_option, json_option, kb_option, model_option, show
from scanner.errors import DataError


@click.command()
@model_option
@kb_option
@data_option
@examples_option
@click.option("--part", default="test", metavar="dev|test", help="The part of the data set.")
@click.option("--predictions", type=Path, metavar="FILE", help="Write each prediction here, as JSON Lines.")
@click.option("--errors", is_flag=True, help="List the questions answered wrongly.")
@click.option("--own-linker", is_flag=True, help="Ignore the data set's entity links.")
@json_option
def evaluate(
    model: Path | None,
    kb: tuple[str, ...],
    data: str | None,
    examples: Path | None,
    part: str,
    predictions: Path | None,
    errors: bool,
    own_linker: bool,
    as_json: bool,
) -> None:
    """Score a model on a data set or on your examples."""
    import msgspec

    from scanner.evaluation import scoring
    from scanner.files import write_atomically

    if (data is None) == (examples is None):
        raise DataError("give either --data NAME or --examples FILE")
    inputs = [Path(given) for given in (examples, *kb) if given and Path(given).exists()]
    if predictions and predictions.exists() and any(map(predictions.samefile, inputs)):
        raise DataError(f"{predictions} is an input: choose another file for the predictions")
    loaded = console.load_model(model, kb or (data and not model and [data.partition(":")[0]]) or None)
    report = scoring.evaluate(loaded, data, examples, part, links=not own_linker)
    if predictions:
        write_atomically(predictions, msgspec.json.Encoder().encode_lines(report.predictions))
    if as_json:
        console.show_json(report.scores | ({"errors": msgspec.to_builtins(report.errors)} if errors else {}))
        return
    for error in report.errors if errors else ():
        show(error.question)
        show(f"  expected: {error.expected}")
        show(f"  got:      {error.got}\n")
    console.show_scores(report.scores)
