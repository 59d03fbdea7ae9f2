"""Pretrained vectors for words and phrases: all-MiniLM-L6-v2, run by ONNX Runtime.

The model is downloaded when it is first needed. After that the network is not touched.
"""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scanner.text.pieces import open_tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
SETTING = "SCANNER_EMBEDDINGS"
"""Names another model on the hub, or a folder that has `FILES`. With "off", no vectors are used."""
FILES = ("tokenizer.json", "onnx/model.onnx")
_PATIENCE = 3.0
"""Seconds to wait for the hub's first reply."""
_MAX_TOKENS = 128
_MAX_REMEMBERED = 50_000
_BATCH = 32
_LOADING = threading.Lock()

Vectors = NDArray[np.float32]


class Embedder:
    """Threads can share it."""

    def __init__(self, tokenizer: str, graph: str) -> None:
        import onnxruntime

        self._tokenizer = open_tokenizer(Path(tokenizer).read_bytes())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._known: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text, so that a product of rows is a cosine."""
        if len(self._known) > _MAX_REMEMBERED:
            self._known = {}
        known = self._known
        by_length: dict[int, dict[str, list[int]]] = {}
        for text in texts:
            if text not in known:
                ids = self._tokenizer.encode(text.encode(errors="replace").decode()).ids[:_MAX_TOKENS]
                by_length.setdefault(len(ids), {})[text] = ids
        for alike in by_length.values():
            pending = list(alike)
            for start in range(0, len(pending), _BATCH):
                batch = pending[start : start + _BATCH]
                known.update(zip(batch, self._run([alike[text] for text in batch]), strict=True))
        return np.array([known[text] for text in texts], np.float32)

    def is_word(self, word: str) -> bool:
        """Whether a word is common enough to have a vector of its own, and so is no typo."""
        return any(len(self._tokenizer.encode(form).ids) == 3 for form in (word, word.removesuffix("s")))

    def _run(self, rows: list[list[int]]) -> Vectors:
        ids = np.array(rows, np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = self._session.run(None, {name: feed[name] for name in self._inputs})[0].mean(axis=1)
        return pooled / np.linalg.norm(pooled, axis=1, keepdims=True)


def embedder() -> Embedder | None:
    """The process's one embedder. If the model cannot be had, that is logged once and this is None."""
    with _LOADING:
        return _load(os.environ.get(SETTING) or MODEL)


@cache
def _load(model: str) -> Embedder | None:
    if model == "off":
        return None
    try:
        return Embedder(*(_file(model, name) for name in FILES))
    except Exception as problem:  # The hub's client, its HTTP library and ONNX Runtime share no base class.
        logging.getLogger("scanner").warning(
            "could not load the word vectors %s (%s): going on without them, with fewer synonyms",
            model,
            type(problem).__name__,
        )
        return None


def _file(model: str, name: str) -> str:
    if Path(model).is_dir():
        return str(Path(model) / name)
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(model, name), str):
        return cached
    # A download retries for a long time, so first see whether the hub answers at all.
    hub.get_hf_file_metadata(hub.hf_hub_url(model, name), timeout=_PATIENCE)
    return hub.hf_hub_download(model, name, etag_timeout=_PATIENCE)
