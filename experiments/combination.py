"""The grammar parser alone, the network alone and both, on own-kb, trained from each schema with no examples.

python -m experiments.combination [--kb world cars ck25 chinook geo_owl] [--models DIR]
"""

import argparse
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import scanner
from experiments import own_kb
from scanner.parsers.combined import CombinedParser
from scanner.parsers.model import Model


def scores(model: Model, questions: list[own_kb.Question]) -> tuple[float, float]:
    """Accuracy and precision."""
    answers = model.ask_many([question["question"] for question in questions])
    answered = [(a, q) for a, q in zip(answers, questions, strict=True) if a.status in ("answered", "empty")]
    right = sum(own_kb.is_right(answer.answer, question) for answer, question in answered)
    return 100 * right / len(questions), 100 * right / max(len(answered), 1)


def row(name: str, folder: Path) -> list[float]:
    if not folder.exists():
        scanner.train(folder, kb=own_kb.folder(name) / "kb", progress=False, taught=False)
    model = scanner.load(folder)
    assert isinstance(model.parser, CombinedParser)
    parsers = (model.parser.grammar, model.parser.neural, model.parser)
    figures = [
        figure for parser in parsers for figure in scores(Model(parser, model.kb), own_kb.scorable(name))
    ]
    return [*figures, model.training["seconds"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kb", nargs="+", default=[*own_kb.DEVELOPMENT, "chinook", "geo_owl"])
    parser.add_argument("--models", type=Path, help="keep the models here, and use those already here")
    arguments = parser.parse_args()
    print("| KB | grammar | its precision | network | its precision | both | their precision | seconds |")
    rows = []
    with TemporaryDirectory() as temporary:
        for name in arguments.kb:
            rows.append(row(name, (arguments.models or Path(temporary)) / name))
            print(f"| {name} |", " | ".join(f"{figure:.1f}" for figure in rows[-1]), "|", flush=True)
    print("| mean |", " | ".join(f"{statistics.mean(column):.1f}" for column in zip(*rows, strict=True)), "|")


if __name__ == "__main__":
    main()
