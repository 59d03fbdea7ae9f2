"""`scanner train --parser slots`."""

from scanner.config import record
from scanner.data.examples import hold_out
from scanner.data.knowledge_bases import open_kb
from scanner.data.slots import Corpus, read_corpus, sentences_of
from scanner.errors import DataError
from scanner.parsers.model import Model
from scanner.parsers.slots.gazetteer import gazetteer_of
from scanner.parsers.slots.model import SlotModel
from scanner.training.request import Request
from scanner.training.slots.frames import frame_files
from scanner.training.slots.reranking import train_reranker
from scanner.training.slots.tagger import train_tagger
from scanner.training.train import keeps_dev


def train(request: Request) -> Model:
    config = request.config
    if request.supervision != "forms":
        raise DataError("the slots parser learns from labelled spans, not from answers")
    if request.data is None and request.examples is None:
        raise DataError("the slots parser needs --data or --examples")
    sentences, dev, _ = read_corpus(request.data) if request.data else Corpus([], [], [])
    if not dev and not config.training.refit:
        sentences, _ = hold_out(sentences, config.training.held_out)
    if request.examples is not None:
        sentences += sentences_of(request.examples)
    kb = None if request.kb is None else open_kb(request.kb)
    files = frame_files(request, sentences)
    how = sentences, config, request.seed, request.progress, gazetteer_of(kb) if kb else None
    reranking, tagger = train_reranker(*how), train_tagger(*how)
    training = {
        "examples": len(sentences),
        "refitted": bool(request.data) and not (dev or keeps_dev(config.training)),
        "reranker": reranking.record,
        "seed": request.seed,
        "config": record(config),
    }
    return SlotModel(request.parser, kb, {**tagger.files, **files, **reranking.files}, training)
