"""`[training]`, `[search]` and `[rerank]`."""

import math
from typing import Annotated, Literal

from msgspec import Meta

from scanner.config.base import Amount, Count, File, Section, Share, Size


class TrainingConfig(Section, frozen=True):
    epochs: Count = 0
    """0 lets the parser choose them by the number of examples."""
    batch_size: Size = 64
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.006
    betas: tuple[Share, Share] = (0.9, 0.98)
    decay: bool = True
    """Warm the learning rate up, then let it fall to 0."""
    weight_decay: Amount = 0.3
    averaging: Share = 0.98
    """The weights kept are a moving average with this decay."""
    held_out: Share = 0.1
    """The share of the examples on which the weights are chosen."""
    refit: Amount = 0.25
    """Then train on those too, for this share of the steps again."""
    nested: Amount = 2.0
    """Examples made by nesting, in each epoch, for each real one."""
    swapped: Amount = 2.0
    """Examples made by swapping a phrase, likewise."""
    grafted: Amount = 0.0
    """Examples made by putting a fragment of one in the place of another's, given 100 examples or more."""
    synthesised: Count = 25_000
    """Questions made from the schema; fewer, the more examples there are. Not with --data."""
    from_schema: Amount = 0.0
    """With --data and the two-stage parser: questions made from the schema, for each real one."""
    open_domain: bool = False
    """true: paths from the named things only, and no refusal for words that go unused."""
    hops: Annotated[int, Meta(ge=1, le=4)] = 1
    """In an open domain, the longest path. Two relations through a mediator are one hop."""
    backward: bool = True
    """In an open domain, whether paths also follow relations from object to subject."""
    search_steps: Annotated[int, Meta(ge=1, le=1_000_000)] = 2_000
    """From answers: how many operators the search applies for one question."""
    forms_kept: Annotated[int, Meta(ge=1, le=32)] = 4
    """From answers: the most forms for one question that training sums over."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """With "auto", a GPU where there is one."""
    threads: Size = 1
    """More gain little for small networks, and are far slower on a busy machine."""
    checkpoint_seconds: Annotated[float, Meta(ge=0)] = 30.0
    """How often training saves its place, for the same command to go on from. 0 is never."""
    logs: File = ""
    """A folder for TensorBoard logs."""


class SearchConfig(Section, frozen=True):
    beam: Annotated[int, Meta(ge=1, le=100)] = 5
    margin: Amount = 7.0
    """Give up a hypothesis this far, in log-probability, behind a finished one."""
    wide_beam: Annotated[int, Meta(ge=0, le=1000)] = 40
    """Tried when nothing in the beam accounts for every word. 0 turns it off."""
    min_confidence: Share | None = None
    """Refuse below this. By default 0.005; or 0.2 if it learns from the schema and under 100 examples."""

    def rounds(self) -> list[tuple[int, float, float]]:
        """The width, margin and floor of the usual search, and of the wide one for what that leaves."""
        floor = math.log(self.min_confidence or 1e-12)
        usual, wide = (self.beam, self.margin, floor), (self.wide_beam, -floor, floor)
        return [usual, wide] if self.wide_beam else [usual]


class RerankConfig(Section, frozen=True):
    beam: Annotated[int, Meta(ge=0, le=100)] = 0
    """How many readings the reranker chooses among. 0 is no reranker."""
    held_out: Annotated[float, Meta(gt=0, lt=1)] = 0.15
    """The share of the examples kept from the parser, to learn how far to trust it."""
    answers: bool = True
    """Whether it may look at the size and type of each reading's answer."""
    exclude_topic: bool = False
    """Take the question's own entities out of its answer."""
