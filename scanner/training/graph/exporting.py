"""A trained graph network as the files of a model."""

from functools import partial

import msgspec
import torch

from scanner.neural.export import export
from scanner.neural.graph.network import GraphNetwork
from scanner.parsers.graph.inventory import FILE, Inventory
from scanner.transition.pgn import View


def files_of(network: GraphNetwork, inventory: Inventory, given_size: int) -> dict[str, bytes]:
    config, texts, words, beam = inventory.config, 2, inventory.beam + 4, 3

    def numbers(*shape: int) -> torch.Tensor:
        return torch.ones(shape, dtype=torch.long)

    lengths = {"lengths": (words * numbers(texts), "texts")}
    text = {"text": (torch.zeros(texts, words, config.size), "texts words .")} | lengths
    encode = {"features": (numbers(texts, words, 3 + config.word_pairs), "texts words .")} | lengths
    if given_size:
        encode["given"] = (torch.zeros(texts, words - 1, given_size), "texts given .")
    cache = torch.zeros(texts, config.heads, 5, config.size // config.heads)
    past = {f"past_{n}": (cache.clone(), "before . steps .") for n in range(2 * config.layers)}
    step = text | {
        "grades": (numbers(texts, words, network.sizes.rules).byte(), "texts words ."),
        "views": (numbers(texts, beam, len(View._fields)), "texts beam ."),
        "continued": (numbers(texts * beam), "rows"),
        "used": (numbers(texts, words), "before words"),
        **past,
    }
    relate = text | {"nodes": (numbers(texts, 4, 3), "texts nodes ."), "counts": (numbers(texts), "texts")}
    ends = {name: (torch.zeros(4, config.size), "edges .") for name in ("sources", "targets")}
    outputs = ["scores", "actions", *(f"next_{name}" for name in ["used", *past])]
    return {
        FILE: msgspec.json.encode(inventory),
        "encode.onnx": export(network.encode, network.encode, encode, ["text"]),
        "step.onnx": export(network.decoder, partial(network.decoder.step, inventory.beam), step, outputs),
        "relate.onnx": export(
            network.relater, network.relate, relate, ["vectors", "ends", "properties", "edges"]
        ),
        "name.onnx": export(
            network.relater, network.relater.name, ends | {"distances": (numbers(4), "edges")}, ["links"]
        ),
    }
