"""A graph parser beside t5-small, which generates as many pieces as the PGN of each parse has.

python -m experiments.graph_speed MODEL --data NAME[:SPLIT] [--sentences 32]

Both run on one thread, are timed in CPU seconds, and get the same dev sentences. T5 is greedy and
cached, and reads batches of like length; the parser's time includes its encoder and its beam.
"""

import argparse
import statistics
from functools import partial

import torch

import scanner
from experiments.t5 import Generator
from experiments.timing import cpu_seconds
from scanner.data.graphs import read_graphs
from scanner.graphs.mrp import from_mrp
from scanner.graphs.pgn import linearise
from scanner.graphs.pgn_text import spell

T5_BATCH = 16


@torch.inference_mode()
def generate(t5: Generator, pairs: list[tuple[int, str]]) -> None:
    """A batch runs for its outputs' mean length, so T5 pays nothing for padding."""
    for start in range(0, len(pairs), T5_BATCH):
        lengths, texts = zip(*pairs[start : start + T5_BATCH], strict=True)
        length = round(statistics.mean(lengths))
        inputs = t5.tokenizer(list(texts), return_tensors="pt", padding=True)
        t5.model.generate(**inputs, min_new_tokens=length, max_new_tokens=length, do_sample=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--data", required=True)
    parser.add_argument("--sentences", type=int, default=32)
    arguments = parser.parse_args()
    model, t5 = scanner.load(arguments.model), Generator("google-t5/t5-small")
    dev = [graph.input for graph in read_graphs(arguments.data, "dev")]
    texts = dev[:: max(len(dev) // arguments.sentences, 1)][: arguments.sentences]

    outputs = [spell(linearise(from_mrp(parse.graph or {}))) for parse in model.parse_many(texts)]
    pairs = sorted(zip(map(t5.length, outputs), texts, strict=True))
    batched = len(texts) / cpu_seconds(partial(model.parse_many, texts))
    baseline = len(texts) / cpu_seconds(partial(generate, t5, pairs))
    alone = statistics.median(cpu_seconds(partial(model.parse, text)) for text in texts)
    print(
        f"{len(texts)} sentences; their PGN has {statistics.mean(n for n, _ in pairs):.0f} pieces on average"
    )
    print(f"Scanner: {batched:.1f} sentences/s; one at a time, {1000 * alone:.1f} ms at the median")
    print(f"t5-small: {baseline:.1f} sentences/s; Scanner is {batched / baseline:.1f} times as fast")


if __name__ == "__main__":
    main()
