"""WebQuestions on the slice of Freebase with its placeholders.

python -m experiments.webquestions [--dev] [--size N] [--model DIR]
python -m experiments.webquestions --model DIR --virtuoso N     N questions, with the slice in Virtuoso
"""

import gzip
import tempfile
from collections.abc import Sequence
from pathlib import Path

from experiments.agreement import servers
from experiments.linked import options, prepared, row, unreranked
from scanner.data.examples import Example
from scanner.data.freebase import SLICE_WARNING, slice_files
from scanner.evaluation.metrics import same_answer
from scanner.parsers.model import Model


def on_virtuoso(model: Model, examples: Sequence[Example]) -> None:
    local = row("files", model, examples, "f1")
    with tempfile.TemporaryDirectory() as scratch, servers.virtuoso() as server:
        for file in slice_files("webquestions"):
            facts = Path(scratch, "facts.nt")
            facts.write_bytes(gzip.decompress(file.read_bytes()))
            url = server.load(facts)
        remote = row("Virtuoso", model.served_by(url), examples, "f1")
    differing = [
        (ours, theirs)
        for ours, theirs in zip(local.predictions, remote.predictions, strict=True)
        if ours.status != theirs.status or not same_answer(ours.answer, theirs.answer)
    ]
    print(f"the same answer for {len(examples) - len(differing)} of {len(examples)} questions")
    for ours, theirs in differing:
        print(f"files: {ours.funql} {ours.answer[:3]}; Virtuoso: {theirs.funql} {theirs.answer[:3]}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--virtuoso", type=int, metavar="N")
    arguments = parser.parse_args()
    model, test = prepared("webquestions", arguments)
    if arguments.virtuoso:
        on_virtuoso(model, test[:: max(len(test) // arguments.virtuoso, 1)][: arguments.virtuoso])
    else:
        row("S-MART's links", model, test, "f1")
        row("S-MART's links, the parser alone", unreranked(model), test, "f1")
        row("Scanner's own linker", model, test, "f1", links=False)
    print(f"Note: {SLICE_WARNING}.")


if __name__ == "__main__":
    main()
