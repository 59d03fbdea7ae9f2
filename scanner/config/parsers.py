"""The parsers that can be trained."""

from typing import NamedTuple

from scanner.errors import DataError


class Kind(NamedTuple):
    summary: str
    sections: tuple[str, ...]
    """The sections of a config that it reads."""


_TWO_STAGE = ("encoder", "network", "training", "search", "rerank", "kernels")
_BASELINE = Kind("a baseline", ("encoder", "decoder", "training", "search"))
SEQUENCE_PARSERS = {
    "seq2act": Kind("builds a semantic graph", ("encoder", "decoder", "seq2act", "training", "search")),
    "seq2seq": _BASELINE,
    "seq2tree": _BASELINE,
    "coarse2fine": _BASELINE,
}
FORM_PARSERS = {
    "scanner": Kind("the two-stage network and the grammar parser together", _TWO_STAGE),
    "two-stage": Kind("the network alone", _TWO_STAGE),
    "grammar": Kind("no network; trains in seconds", ()),
    **SEQUENCE_PARSERS,
}
KINDS = {
    **FORM_PARSERS,
    "slots": Kind("finds the slots of a request", ("encoder", "slots", "kernels", "training")),
    "graph": Kind("gives any kind of graph", ("encoder", "graph", "training", "search")),
}


def check_parser(name: str) -> None:
    if name not in KINDS:
        raise DataError(f"there is no parser {name!r}: choose from {', '.join(KINDS)}")
