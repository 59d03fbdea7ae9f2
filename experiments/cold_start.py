"""How well the grammar parser answers with no examples and no domain file.

python -m experiments.cold_start                     the own-kb KBs that it was developed on
python -m experiments.cold_start chinook geo_owl     the held-out ones; their errors are never shown
python -m experiments.cold_start invented [--style csv|turtle]
python -m experiments.cold_start everyday unseen     made-up ones, on which further columns are allowed
python -m experiments.cold_start geoquery            GeoQuery's training questions
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean

import scanner
from experiments import invented, own_kb
from scanner.data.datasets import read_data_set
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.model import Model

HELD_OUT = ("chinook", "geo_owl", "unseen")
LENIENT = ("everyday", "unseen")
BANDS = (0.3, 0.6, 0.8, 0.95, 1.01)
Parts = dict[str, list[own_kb.Question]]


def question_sets(name: str, scratch: Path, style: str) -> Iterator[tuple[str, KnowledgeBase, Parts]]:
    if made_up := [each for each, path in invented.FILES.items() if name in (each, path.parent.name)]:
        for each in made_up:
            kb = scanner.open_kb(invented.write_kb(each, scratch / each, style))
            questions = invented.questions(each)
            parts = {"answerable": [q for q in questions if q["answer"] is not None]}
            yield each, kb, parts | {"out of scope": [q for q in questions if q["answer"] is None]}
    elif name == "geoquery":
        kb, examples = scanner.open_kb(name), read_data_set(name).train
        rows = [{"question": e.question, "answer": kb.query(e.form).answer} for e in examples if e.form]
        yield name, kb, {"training questions": rows}
    else:
        one = own_kb.scorable(name)
        rewritten = [{**q, "question": q["paraphrase"]} for q in one if q.get("paraphrase")]
        parts = {
            "one column": one,
            "several columns": own_kb.scorable(name, wide=True),
            "paraphrase": rewritten,
        }
        yield name, scanner.open_kb(own_kb.folder(name) / "kb"), parts


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("names", nargs="*", default=own_kb.DEVELOPMENT)
    options.add_argument("--style", choices=("sqlite", "csv", "turtle"), default="sqlite")
    options.add_argument("--size", type=int, help="at most so many questions of each part")
    options.add_argument("--errors", action="store_true")
    args = options.parse_args()
    scores: dict[str, list[tuple[int, float, float, float]]] = {}
    outcomes: list[tuple[float, bool]] = []
    print("| KB | part | questions | accuracy | precision | wrong |\n| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for name, kb, parts in (s for n in args.names for s in question_sets(n, Path(scratch), args.style)):
            model = Model(GrammarParser(kb), kb)
            group = invented.FILES[name].parent.name if name in invented.FILES else name
            judge = own_kb.has_answer if group in LENIENT else own_kb.is_right
            for part, questions in ((part, found[: args.size]) for part, found in parts.items() if found):
                given, right = [], 0
                for question in questions:
                    answer = model.ask(question["question"])
                    is_right = question["answer"] is None
                    if answer.status in ("answered", "empty"):
                        is_right = not is_right and judge(answer.answer, question)
                        given.append((answer.confidence, is_right))
                    right += is_right
                    if args.errors and not is_right and group not in HELD_OUT:
                        print(f"  {answer.question} -> {answer.funql or answer.message}")
                accuracy, precision = 100 * right / len(questions), 100 * mean([ok for _, ok in given] or [1])
                wrong = 100 * sum(not ok for _, ok in given) / len(questions)
                scores.setdefault(part, []).append((len(questions), accuracy, precision, wrong))
                outcomes += given
                print(
                    f"| {name} | {part} | {len(questions)} | {accuracy:.1f} | {precision:.1f} | {wrong:.1f} |"
                )
    for part, rows in scores.items():
        counts, *columns = zip(*rows, strict=True)
        print(f"| mean | {part} | {sum(counts)} | " + " | ".join(f"{mean(c):.1f}" for c in columns) + " |")
    print("\n| confidence | answers | mean confidence | right |\n| --- | --- | --- | --- |")
    for low, high in pairwise(BANDS):
        if band := [outcome for outcome in outcomes if low <= outcome[0] < high]:
            stated, found = (100 * mean(column) for column in zip(*band, strict=True))
            print(f"| from {low} | {len(band)} | {stated:.0f} | {found:.0f} |")


if __name__ == "__main__":
    main()
