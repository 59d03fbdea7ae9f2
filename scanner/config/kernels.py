"""`[kernels]`: the tree-kernel reranker."""

from typing import Annotated, Literal

from msgspec import Meta

from scanner.config.base import File, Section
from scanner.errors import DataError


class KernelsConfig(Section, frozen=True):
    kernel: Literal["auto", "none", "ptk", "sk", "sk+bc"] = "auto"
    """The partial tree kernel, the smoothed one, or that with Brown clusters. "auto" tries "sk" on a slot
    tagger with the encoder "none", and keeps it if it helps. For FunQL, name one and set [rerank] beam."""
    flat: bool = True
    """Whether a slot reranker has the flat features beside the trees."""
    text: File = ""
    """Plain text, from which LSA and the clusters are learned as well as from the examples."""
    folds: Annotated[int, Meta(ge=2, le=20)] = 4
    """The tagger is trained this many more times, to give hypotheses for sentences that it has not seen."""
    pairs: Annotated[int, Meta(ge=10, le=50_000)] = 16_000
    """How many preferences the SVM learns from, at most. Training takes 4 bytes times its square."""
    cost: Annotated[float, Meta(gt=0, le=1000)] = 2.0
    """The SVM's C: the higher, the closer it fits."""
    decay: Annotated[float, Meta(gt=0, le=1)] = 0.7
    """lambda, which discounts long and gappy sequences of children."""
    depth_decay: Annotated[float, Meta(gt=0, le=1)] = 1.0
    """mu, which discounts deep fragments."""
    dimensions: Annotated[int, Meta(ge=2, le=500)] = 100
    """Of the LSA vectors."""
    clusters: Annotated[int, Meta(ge=2, le=300)] = 100

    def check(self, parser: str, beam: int) -> None:
        """Refuse a named kernel that `parser` would not use. `beam` is that of `[rerank]`."""
        if self.kernel in ("auto", "none") or parser == "slots":
            return
        if parser not in ("scanner", "two-stage"):
            raise DataError(f"the {parser} parser has no reranker: leave out [kernels] kernel")
        if not beam:
            raise DataError(f"the kernel {self.kernel} has no readings to rerank: set [rerank] beam too")
