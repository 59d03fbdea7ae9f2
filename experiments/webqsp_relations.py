"""WebQSP relation detection: how often the parser's grounder picks a gold path from the topic's pool.

python -m experiments.webqsp_relations [--dev] [--size N]
"""

from experiments.linked import options, prepared, row, unreranked


def main() -> None:
    model, test = prepared("webqsp-relations", options(__doc__).parse_args())
    row("the parser alone", unreranked(model), test, "hits_at_1")
    row("with the reranker", model, test, "hits_at_1")


if __name__ == "__main__":
    main()
