"""What `train` does for Seq2Act, Seq2Seq, Seq2Tree and Coarse2Fine."""

from scanner.data.form_sets import NOTATION_OF
from scanner.errors import DataError
from scanner.parsers.model import Model
from scanner.training.request import Request
from scanner.training.sequences.forms import train_on_forms
from scanner.training.sequences.funql import train_on_kb


def train(request: Request) -> Model:
    config = request.config
    if config.training.open_domain or config.rerank.beam:
        raise DataError(f"{request.parser} has no open domain and no reranker: use --parser scanner")
    data = request.data or ""
    if data.partition(":")[0] in NOTATION_OF:
        return train_on_forms(request, data)
    return train_on_kb(request.job())
