"""Span F1 and sentences a second, beside a linear-chain CRF from python-crfsuite.

python -m experiments.slots --data mit-restaurant MODEL [MODEL ...]

Each MODEL is the folder of a slot parser that was trained on the data set. Times are CPU times on one
thread, from words to spans, features included. The baseline is trained once and kept in the cache.
"""

import argparse
import re
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import pycrfsuite

import scanner
from scanner.data.slots import read_corpus
from scanner.files import cache_folder
from scanner.slots.features import Words
from scanner.slots.scoring import count
from scanner.slots.spans import Spans, Tagged, spans_of, tags_of

SETTINGS = {"c1": 0.05, "c2": 0.3, "max_iterations": 100, "feature.possible_transitions": True}
SECONDS = 1.0
"""Each tagger runs for about this long, in each of three rounds."""


def features(words: Words) -> list[list[str]]:
    """Words and pairs within two places, affixes and shapes: the word templates of the semi-Markov CRF."""
    plain = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    shapes = ["", "", *map(shape, words), ""]
    rows = []
    for at in range(2, len(words) + 2):
        a, b, word, d, e = plain[at - 2 : at + 3]
        rows.append(
            [
                *("bias", f"w={word}", f"w-2={a}", f"w-1={b}", f"w+1={d}", f"w+2={e}"),
                *(f"ab={a} {b}", f"bw={b} {word}", f"wd={word} {d}", f"de={d} {e}", f"bd={b} {d}"),
                *(f"p2={word[:2]}", f"p3={word[:3]}", f"p5={word[:5]}"),
                *(f"s1={word[-1:]}", f"s2={word[-2:]}", f"s3={word[-3:]}", f"s4={word[-4:]}"),
                *(f"x={shapes[at]}", f"x-1={shapes[at - 1]}", f"x+1={shapes[at + 1]}"),
                *(f"s3-1={b[-3:]}", f"s3+1={d[-3:]}", f"bx={b} {shapes[at]}", f"xd={shapes[at]} {d}"),
            ]
        )
    return rows


@cache
def shape(word: str) -> str:
    return re.sub(r"\d", "9", re.sub("[a-z]+", "x", re.sub("[A-Z]+", "X", word)))


def baseline(path: Path, train: Sequence[Tagged]) -> Callable[[Sequence[Words]], list[Spans]]:
    if not path.exists():
        started, trainer = time.process_time(), pycrfsuite.Trainer(params=SETTINGS, verbose=False)
        for words, spans, _ in train:
            trainer.append(features(words), tags_of(spans, len(words)))
        path.parent.mkdir(parents=True, exist_ok=True)
        trainer.train(str(path))
        print(f"trained python-crfsuite in {time.process_time() - started:.0f} s")
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return lambda sentences: [spans_of(tagger.tag(features(words))) for words in sentences]


def rate(tag: Callable[[Sequence[Words]], list[Spans]], sentences: Sequence[Words]) -> float:
    started, done = time.process_time(), 0
    while (spent := time.process_time() - started) < SECONDS:
        done += len(tag(sentences))
    return done / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument("--data", default="mit-restaurant")
    options = parser.parse_args()
    train, _, test = read_corpus(options.data)
    taggers = {"python-crfsuite": baseline(cache_folder() / "baselines" / f"{options.data}.crfsuite", train)}
    taggers |= {folder: scanner.load(folder).tagger.tag for folder in options.models}
    sentences = [sentence.words for sentence in test]
    scores = {name: count(test, tag(sentences)).f1 for name, tag in taggers.items()}
    rounds = [{name: rate(tag, sentences) for name, tag in taggers.items()} for _ in range(3)]
    rates = {name: max(measured[name] for measured in rounds) for name in taggers}
    print("| tagger | F1 | sentences/s | against python-crfsuite |\n| --- | --- | --- | --- |")
    for name, speed in rates.items():
        print(f"| {name} | {scores[name]:.2f} | {speed:,.0f} | {speed / rates['python-crfsuite']:.2f}x |")


if __name__ == "__main__":
    main()
