"""What `train` does for Seq2Act, Seq2Seq, Seq2Tree and Coarse2Fine."""

import time

from scanner.data.form_sets import NOTATION_OF
from scanner.errors import DataError
from scanner.parsers.model import Model
from scanner.training.request import Request
from scanner.training.sequences.forms import train_on_forms
from scanner.training.sequences.funql import train_on_kb


def train(request: Request) -> Model:
    config, started = request.config, time.perf_counter()
    if config.training.open_domain or config.rerank.beam:
        raise DataError(f"{request.parser} has no open domain and no reranker: use --parser scanner")
    data = request.data or ""
    model = (
        train_on_forms(request, data) if data.partition(":")[0] in NOTATION_OF else train_on_kb(request.job())
    )
    model.training["seconds"] = round(time.perf_counter() - started, 1)
    return model
