"""The Seq2Act tables.

python -m experiments.seq2act lengths                  round trips, and the lengths of actions and forms
python -m experiments.seq2act geoquery --seeds 3       accuracy with and without C1 and C2
python -m experiments.seq2act atis|overnight [--encoder HUB_NAME] [--config FILE] [--part dev]

With --models FOLDER, the networks are kept there, and trained only if they are missing.
"""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from msgspec.structs import replace

import scanner
from experiments.sequences import trained
from experiments.timing import cpu_milliseconds_each
from scanner.config import Config
from scanner.config.seq2act import Seq2ActConfig
from scanner.data.datasets import read_data_set
from scanner.data.defaults import settings
from scanner.data.form_sets import read_form_set
from scanner.data.overnight import DOMAINS
from scanner.notations import NOTATIONS
from scanner.parsers.model import Model
from scanner.parsers.sequences.model import reconfigured
from scanner.transition.seq2act.system import Seq2Act
from scanner.transition.sequences.system import Setting

SPLITS = {"geoquery": ["geoquery"], "atis": ["atis"], "overnight": [f"overnight:{name}" for name in DOMAINS]}
CONSTRAINTS = {"C1 and C2": (True, True), "C1": (True, False), "none": (False, False)}
_FUNQL_TOKEN = re.compile(r"\w+id\([^)]*\)|[\w.-]+|[(),]")
_TIMED = 50


def row(*cells: Any) -> None:
    print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def round_trips(
    setting: Setting, forms: Sequence[Any], same: Callable[[Any, Any], bool], tokens: Callable[[Any], int]
) -> Iterable[tuple[bool, bool, int, int]]:
    """For each form: whether it comes back, whether the constraints allow it, its tokens and its actions."""
    system = Seq2Act(setting)
    for form in forms:
        actions, state = system.oracle(form) or [], system.start()
        for action in actions:
            state = state and state.after(action)
        built = system.build(actions)
        yield (
            built is not None and same(built, form),
            bool(state and state.finished),
            tokens(form),
            len(actions),
        )


def lengths() -> None:
    row("data", "forms", "come back", "allowed by C1 and C2", "tokens", "actions")
    for name, splits in SPLITS.items():
        found = []
        for split in splits:
            if name == "geoquery":
                data = read_data_set(split)
                setting, examples = Setting("funql", Config(), data.kb().language), [*data.train, *data.test]
                same, tokens = (lambda a, b: a == b), lambda form: len(_FUNQL_TOKEN.findall(str(form)))
            else:
                data = read_form_set(split)
                learned, notation = [example.form for example in data.train], NOTATIONS[data.notation]
                setting = Setting(data.notation, Config(), None, learned, ontology=data.ontology)
                examples = [*data.train, *data.dev, *data.test]
                same, tokens = notation.same, lambda form, write=notation.write: len(write(form).split())
            found += round_trips(setting, [example.form for example in examples], same, tokens)
        back, allowed, written, actions = zip(*found, strict=True)
        row(name, len(found), sum(back), sum(allowed), mean(written), mean(actions))


def latency(model: Model, data: str) -> float:
    """CPU milliseconds for one training question at a time."""
    examples = (read_data_set if data == "geoquery" else read_form_set)(data).train[:_TIMED]
    return cpu_milliseconds_each(model.parse, [example.question for example in examples])


def accuracy(arguments: argparse.Namespace) -> None:
    splits = SPLITS[arguments.table]
    config = settings(splits[0], "seq2act", arguments.encoder, arguments.config)
    if arguments.part == "dev":
        config = replace(config, training=replace(config.training, refit=0, held_out=0.1))
    runs = []
    for seed in range(arguments.seeds):
        for split in splits:
            if split == splits[0] or not config.decoder.all_domains:
                folder = arguments.models and arguments.models / f"{split.replace(':', '-')}-{seed}"
                model = trained(folder, data=split, config=config, seed=seed)
                if seconds := model.training.get("cpu_seconds"):
                    print(f"{split}, seed {seed}: trained in {seconds:.0f} CPU seconds", flush=True)
            runs.append((model, split))

    greedy = replace(config.search, beam=1, wide_beam=0)
    rows = list(product((config.search, greedy), CONSTRAINTS.items()))
    for search, (name, switches) in rows[: 1 if arguments.no_ablation else None]:
        switched = replace(config, search=search, seq2act=Seq2ActConfig(*switches))
        scores = [
            scanner.evaluate(reconfigured(model, switched), data=split, part=arguments.part).scores
            for model, split in runs
        ]
        for measure in ("denotation_accuracy", "exact_match", "coverage"):
            if values := [own[measure] for own in scores if measure in own]:
                row(f"beam {search.beam}", name, measure, *values, f"mean {mean(values):.1f}")
    print(f"{latency(*runs[0]):.1f} ms a question")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", choices=["lengths", *SPLITS])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--encoder")
    parser.add_argument("--config", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--no-ablation", action="store_true")
    arguments = parser.parse_args()
    if arguments.table == "lengths":
        lengths()
    else:
        accuracy(arguments)


if __name__ == "__main__":
    main()
