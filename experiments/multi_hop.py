"""PathQuestion and WC2014 from answers alone.

Their splits leak, so the table also has the questions that are new: no training question has their text,
their wording (the text less its topic), or their path (the topic and its relations).

python -m experiments.multi_hop [pathquestion wc2014 wc2014:conjunctions] [--part dev] [--size 1000]
"""

import argparse
import random
from collections.abc import Sequence
from functools import partial

import scanner
from experiments.timing import timed
from scanner.data import multi_hop, registry
from scanner.data.datasets import DataSet, read_data_set
from scanner.data.defaults import settings
from scanner.data.examples import Example
from scanner.evaluation.report import Report, score
from scanner.training.train import train_model


def novelties(data: DataSet, part: str) -> dict[str, list[bool]]:
    """For each kind of novelty, which of the part's questions have it."""

    def described(name: str, examples: Sequence[Example]) -> list[tuple[str, object]]:
        paths = multi_hop.read_paths(registry.folder_of(data.name), name)
        return [(e.question.replace(path[0], "_"), path) for e, path in zip(examples, paths, strict=True)]

    wordings, paths = map(set, zip(*described("train", data.train), strict=True))
    asked, texts = described(part, getattr(data, part)), {example.question for example in data.train}
    return {
        "new text": [example.question not in texts for example in getattr(data, part)],
        "new wording": [wording not in wordings for wording, _ in asked],
        "new path": [path not in paths for _, path in asked],
        "new wording and path": [wording not in wordings and path not in paths for wording, path in asked],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="*", default=["pathquestion", "wc2014", "wc2014:conjunctions"])
    parser.add_argument("--part", choices=["dev", "test"], default="test", help="dev also lists errors")
    parser.add_argument("--size", type=int, help="use only this many training questions")
    arguments = parser.parse_args()

    print("| data | questions | count | hits@1 | exact answers |")
    for name in arguments.data:
        data = read_data_set(name)
        train = random.Random(0).sample(data.train, min(arguments.size or len(data.train), len(data.train)))
        kb = scanner.open_kb(data.name)
        model, seconds = timed(partial(train_model, kb, train, [], settings(name), seed=0, progress=False))
        report = score(model, getattr(data, arguments.part))
        subsets = {} if ":" in name else novelties(data, arguments.part)
        for subset, chosen in ({"all": [True] * len(report.predictions)} | subsets).items():
            scores = Report([p for p, keep in zip(report.predictions, chosen, strict=True) if keep]).scores
            row = [scores.get(measure, "") for measure in ("examples", "hits_at_1", "denotation_accuracy")]
            print("|", " | ".join(map(str, [name, subset, *row])), "|", flush=True)
        print(f"{name}: no form for {model.training['without_form']}; {seconds:.1f} s")
        for error in report.errors if arguments.part == "dev" else ():
            print(
                error.question,
                error.funql or error.message,
                error.answer[:3],
                error.gold_answer[:3],
                sep="\t",
            )


if __name__ == "__main__":
    main()
