"""Spades, trained on its dev part, beside the share of answers that one hop can reach at all.

python -m experiments.spades [--dev] [--size N]
"""

from collections.abc import Sequence
from functools import cache

from experiments.linked import options, prepared, row
from scanner.data.examples import Example
from scanner.funql.tree import Literal, call
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.neighbours import Neighbours


def ceiling(kb: KnowledgeBase, examples: Sequence[Example]) -> float:
    """A hop is one relation, or two through a mediator."""
    branches, ids = Neighbours(kb, backward=False).branches, kb.backend.store.ids

    @cache
    def reached(entity: str) -> set[int]:
        first = branches(call("entity", Literal(entity)))
        second = [onward for branch in first if branch.mediated for onward in branches(branch.things)]
        return {position for branch in first + second for position in branch.things.tolist()}

    found = [
        any(ids.find(gold) in reached(link.entity) for gold in example.ids for link in example.links or ())
        for example in examples
    ]
    return 100 * sum(found) / len(found)


def main() -> None:
    model, test = prepared("spades", options(__doc__).parse_args())
    report = row("the parser and reranker", model, test, "hits_at_1")
    print(f"F1 {report.scores['f1']:.1f}; the ceiling of Hits@1 is {ceiling(model.kb, test):.1f}")
    print("The facts are FB15k's alone, so this is not comparable with published scores.")


if __name__ == "__main__":
    main()
