"""Settings for training. `data/config/default.toml` explains each; a config file sets any of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from scanner.errors import DataError
from scanner.files import read_toml

Progress = bool | Callable[[int, int], None]
"""Whether to show a progress bar, or a function to call with the steps done and their total."""

Size = Annotated[int, Meta(ge=1, le=4096)]
Count = Annotated[int, Meta(ge=0, le=10_000_000)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Amount = Annotated[float, Meta(ge=0, le=1000)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class NetworkConfig(Section, frozen=True):
    word_size: Size = 64
    buffer_size: Size = 64
    stack_size: Size = 96
    symbol_size: Size = 64
    dropout: Share = 0.25
    word_dropout: Share = 0.05
    smoothing: Share = 0.02
    lexical_weight: Amount = 0.5
    glove: str = ""


class TrainingConfig(Section, frozen=True):
    epochs: Count = 0
    batch_size: Size = 64
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.006
    betas: tuple[Share, Share] = (0.9, 0.98)
    decay: bool = True
    weight_decay: Amount = 0.3
    averaging: Share = 0.98
    held_out: Share = 0.1
    refit: Amount = 0.25
    nested: Amount = 2.0
    swapped: Amount = 2.0
    synthesised: Count = 25_000
    open_domain: bool = False
    hops: Annotated[int, Meta(ge=1, le=4)] = 1
    backward: bool = True
    search_steps: Annotated[int, Meta(ge=1, le=1_000_000)] = 2_000
    forms_kept: Annotated[int, Meta(ge=1, le=32)] = 4
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: Size = 1


class SearchConfig(Section, frozen=True):
    beam: Annotated[int, Meta(ge=1, le=100)] = 5
    margin: Amount = 7.0
    wide_beam: Annotated[int, Meta(ge=0, le=1000)] = 40
    min_confidence: Share | None = None


class RerankConfig(Section, frozen=True):
    beam: Annotated[int, Meta(ge=0, le=100)] = 0
    held_out: Annotated[float, Meta(gt=0, lt=1)] = 0.15
    answers: bool = True
    exclude_topic: bool = False


class Config(Section, frozen=True):
    network: NetworkConfig = NetworkConfig()
    training: TrainingConfig = TrainingConfig()
    search: SearchConfig = SearchConfig()
    rerank: RerankConfig = RerankConfig()


def read_config(path: Path) -> Config:
    config = read_toml(path, Config, DataError)
    if not config.network.glove:
        return config
    glove = path.parent / Path(config.network.glove).expanduser()
    return replace(config, network=replace(config.network, glove=str(glove)))
