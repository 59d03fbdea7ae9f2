"""`scanner init`."""

import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

import click

from scanner.cli import console
from scanner.cli.console import examples_option, kb_option, say
from scanner.cli.train import encoder_option, logs_option, parser_option
from scanner.config.parsers import KINDS, check_parser
from scanner.errors import DataError


@click.command()
@click.option("--out", type=Path, default=Path("scanner.toml"), metavar="FILE", help="The config to write.")
@kb_option
@examples_option
@parser_option
@encoder_option
@logs_option
@click.option("--yes", is_flag=True, help="Ask nothing, and take each suggestion.")
def init(
    out: Path,
    kb: tuple[str, ...],
    examples: Path | None,
    parser: str | None,
    encoder: str | None,
    logs: Path | None,
    yes: bool,
) -> None:
    """Look at your data, and write a commented config for training."""
    from scanner.config import changed
    from scanner.config.text import config_text
    from scanner.data.defaults import settings
    from scanner.survey import survey

    if out.exists():
        raise DataError(f"{out} exists already: choose another file with --out")
    if parser:
        check_parser(parser)
    asking = sys.stdin.isatty() and not yes
    if asking and not (kb or examples):
        kb = (
            (found,) if (found := _ask("Your knowledge base: a file, folder or URL (Enter for none)")) else ()
        )
        examples = Path(found).expanduser() if (found := _ask("Your examples (Enter for none)")) else None
    findings = survey(console.open_kb_option(kb) if kb else None, examples, parser)
    for note in findings.notes:
        say(note)
    parser = parser or _choose(
        "Which parser?", {name: KINDS[name].summary for name in findings.parsers}, asking
    )
    if parser != "grammar":
        usual = settings(parser=parser).encoder.name
        encoder = encoder or _choose(
            "Which encoder?", {usual: "the parser's usual one"} | findings.encoders, asking
        )
        if asking and not logs and click.confirm("Write TensorBoard logs?", err=True):
            logs = Path("logs")

    usual_config = settings(parser=parser, encoder=encoder)
    config = changed(usual_config, [{"training": {"logs": str(logs.absolute()) if logs else ""}}])
    sources = [part for source in kb for part in ("--kb", source)]
    command = [
        "--config",
        str(out),
        *sources,
        *(["--examples", str(examples)] if examples else []),
        "--out",
        "model",
    ]
    train, tune = (shlex.join(["scanner", verb, *command]) for verb in ("train", "tune"))
    heading = [*findings.notes, "", f"To train: {train}", f"To search for better settings: {tune}", ""]
    heading.append("A setting behind a # has its usual value. To change it, take the # away.")
    text = config_text(config, usual_config, [console.printable(line) for line in heading])
    with out.open("x", encoding="utf-8") as file:
        file.write(text)
    say(f"Wrote {out}. Next:")
    console.show(train)


def _ask(question: str) -> str:
    return str(click.prompt(question, default="", show_default=False, err=True)).strip().strip("'\"")


def _choose(question: str, options: Mapping[str, str], asking: bool) -> str:
    """The first option is the suggestion."""
    names = list(options)
    if not asking or len(names) == 1:
        return names[0]
    for number, name in enumerate(names, start=1):
        say(f"  {number}. {name}: {options[name]}")
    choices = {str(number): name for number, name in enumerate(names, start=1)} | {
        name: name for name in names
    }
    while (answer := click.prompt(question, default="1", err=True).strip()) not in choices:
        say(f"Type a number from 1 to {len(names)}.")
    return choices[answer]
