"""A pretrained encoder that gives one vector a word.

Its lower layers are frozen, so what they give for a text is computed once and kept. A network holds the
encoder as a part, adds `inputs(texts)` to each batch, and calls it on the batch. It is exported on its
own, by `files`; to answer, `parsers/encoder.py` gives the same vectors to the network's other graphs.
"""

from __future__ import annotations

import copy
import logging
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from scanner import extras
from scanner.config import EncoderConfig
from scanner.errors import DataError
from scanner.neural.dropout import Dropout
from scanner.neural.export import export
from scanner.text.pieces import Pieces

_MAX_KEPT = 1 << 30
"""How many numbers of the frozen layers' output are kept, at two bytes each."""

Text = tuple[str, ...]


class PretrainedEncoder(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        whole, tokenizer = _load(config.name)
        self.config, self.size = config, int(whole.config.hidden_size)
        self.learning_rate = config.learning_rate
        """`fit` gives a part of a network that has this attribute a rate of its own."""
        depth = min(config.layers or whole.config.num_hidden_layers, whole.config.num_hidden_layers)
        cut = max(depth - config.tuned_layers, 0)
        self.frozen = _Frozen(_with_layers(whole, 0, cut).requires_grad_(False), tokenizer)
        self.tuned = _with_layers(whole, cut, depth, _Given()) if cut < depth else None
        self.dropout = Dropout(config.dropout)
        ids = torch.tensor([self.frozen.pieces(["a", "b"])[0]])
        with torch.no_grad():
            if not torch.allclose(self._all_layers(ids), _with_layers(whole, 0, depth)(ids)[0], atol=1e-3):
                raise DataError(f"the layers of {config.name} cannot be tuned apart: set tuned_layers = 0")

    def inputs(self, texts: Sequence[Sequence[str]]) -> dict[str, Tensor]:
        """What a batch needs for these texts, each a list of words."""
        states, poolings = zip(*self.frozen.outputs([tuple(words) for words in texts]), strict=True)
        frozen = pad_sequence(list(states), batch_first=True).float()
        pooling = torch.zeros(len(texts), 1 + max(map(len, texts)), frozen.shape[1])
        for row, matrix in zip(pooling, poolings, strict=True):
            row[: matrix.shape[0], : matrix.shape[1]] = matrix
        return {"frozen": frozen, "pooling": pooling}

    def forward(self, batch: Mapping[str, Tensor]) -> Tensor:
        """[texts, 1 + words, size]. Position 0 stands for the whole text; past the end are zeros."""
        states, pooling = self.dropout(batch["frozen"]), batch["pooling"]
        if self.tuned is not None:
            states = self.tuned(inputs_embeds=states, attention_mask=(pooling[:, 0] > 0).long())[0]
        return pooling @ states

    def files(self) -> dict[str, bytes]:
        """The encoder's part of a model folder."""
        ids = torch.tensor([self.frozen.pieces(["a", "b"])[0]])
        parts = nn.ModuleList([self.frozen.model.cpu(), self])
        graph = export(parts, self._all_layers, {"pieces": (ids, ". pieces")}, ["states"])
        return {
            "encoder.onnx": _quantised(graph) if self.config.quantise else graph,
            "tokenizer.json": self.frozen.tokenizer,
        }

    def _all_layers(self, ids: Tensor) -> Tensor:
        states = self.frozen.model(ids)[0]
        return states if self.tuned is None else self.tuned(inputs_embeds=states)[0]


class _Frozen:
    """The lower layers. They are no part of the network, so they are not copied, averaged or saved."""

    def __init__(self, model: Any, tokenizer: bytes) -> None:
        self.model, self.tokenizer, self.pieces = model, tokenizer, Pieces(tokenizer)
        self._kept: dict[Text, tuple[Tensor, Tensor]] = {}
        self._room = _MAX_KEPT

    def __deepcopy__(self, memo: object) -> _Frozen:
        return self

    @torch.no_grad()
    def outputs(self, texts: Sequence[Text]) -> list[tuple[Tensor, Tensor]]:
        """For each text, its pieces' states and the matrix that pools them."""
        split = {text: self.pieces(text) for text in texts if text not in self._kept}
        by_length: dict[int, list[Text]] = {}
        for text, (ids, _) in split.items():
            by_length.setdefault(len(ids), []).append(text)
        new: dict[Text, tuple[Tensor, Tensor]] = {}
        for alike in by_length.values():
            states = self.model(torch.tensor([split[text][0] for text in alike]))[0].half()
            new |= {t: (rows, torch.from_numpy(split[t][1])) for t, rows in zip(alike, states, strict=True)}
            self._room -= states.numel()
        if self._room > 0:
            self._kept |= new
        return [new.get(text) or self._kept[text] for text in texts]


class _Given(nn.Module):
    """In place of the embeddings, so that the upper layers read what the lower ones gave."""

    def forward(self, *args: Tensor | None, inputs_embeds: Tensor | None = None, **_: object) -> Tensor:
        return inputs_embeds if inputs_embeds is not None else next(arg for arg in args if arg is not None)


def _load(name: str) -> tuple[Any, bytes]:
    extras.require("pretrained", "transformers")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = transformers.AutoModel.from_pretrained(
            name, attn_implementation="eager", dtype=torch.float32, use_safetensors=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str()
    except Exception as problem:  # The hub's client and transformers share no base class.
        raise DataError(f"no encoder {name!r} can be loaded: {str(problem).partition(chr(10))[0]}") from None
    if not hasattr(model, "embeddings") or model.config.is_encoder_decoder:
        raise DataError(f"{name} is not an encoder of BERT's kind")
    model.pooler = None
    for part in model.modules():
        if isinstance(part, nn.Dropout):
            part.p = 0.0  # On a CPU it costs a third of a layer's time.
    return model.eval(), tokenizer.encode()


def _with_layers(whole: Any, start: int, stop: int, embeddings: nn.Module | None = None) -> Any:
    """A view of the model that has only some of its layers, and shares their weights."""
    model = copy.deepcopy(whole, {id(weight): weight for weight in whole.parameters()})
    depth = whole.config.num_hidden_layers
    layers = next((m for m in model.modules() if isinstance(m, nn.ModuleList) and len(m) == depth), None)
    if layers is None:
        raise DataError(f"{whole.name_or_path} is not an encoder of BERT's kind")
    del layers[stop:]
    del layers[:start]
    model.embeddings = embeddings or model.embeddings
    return model


def _quantised(graph: bytes) -> bytes:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    # It advises a step that gains nothing here, through the root logger, and would configure that.
    logging.disable(logging.WARNING)
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "encoder.onnx"
            # Without the reduced range, sums overflow on processors that have AVX2 but no VNNI.
            quantize_dynamic(onnx.load_from_string(graph), path, per_channel=True, reduce_range=True)
            return path.read_bytes()
    finally:
        logging.root.removeHandler(placeholder)
        logging.disable(logging.NOTSET)
