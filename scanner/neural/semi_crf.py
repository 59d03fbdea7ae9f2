"""Networks that score every labelled segment of a sentence, trained as semi-Markov CRFs.

Sums over segmentations are left to `slots/lattice.py`, whose marginals are the loss's gradients.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from scanner.config.slots import SlotsConfig
from scanner.neural.buffer import BiLSTM
from scanner.neural.dropout import Dropout
from scanner.neural.export import export
from scanner.neural.pretrained import PretrainedEncoder
from scanner.slots.lattice import Lattice, layout_of
from scanner.slots.vocabulary import Vocabulary

Batch = Mapping[str, Tensor]
"""`Vocabulary.inputs` of equally long sentences, and the `starts` and `ends` of their layout."""
_PLACES = 4
"""A word is a segment's first, last, only, or inner one."""
_SPREAD = 0.3


class SemiCRF(nn.Module):
    """A subclass gives `scores`."""

    def __init__(
        self, vocabulary: Vocabulary, config: SlotsConfig, encoder: PretrainedEncoder | None = None
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.config, self.labels, self.longest = config, len(vocabulary.labels), vocabulary.longest
        self.transitions = nn.Parameter(torch.zeros(self.labels + 1, self.labels + 1))

    def scores(self, batch: Batch) -> Tensor:
        """[sentences, segments, labels]"""
        raise NotImplementedError

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The mean negative log-likelihood, and whether each gold segmentation is likelier than not."""
        scores, gold = self.scores(batch), batch["gold"].cpu().numpy()
        given, transitions = (tensor.detach().cpu().numpy().copy() for tensor in (scores, self.transitions))
        rows, segments = np.nonzero(gold >= 0)
        labels, opens = gold[rows, segments], np.diff(rows, prepend=-1) > 0
        previous, last = np.where(opens, -1, np.roll(labels, 1)), labels[np.roll(opens, -1)]
        given[rows, segments, labels] -= self.config.margin
        gained = given[rows, segments, labels] + transitions[previous, labels]
        lattice = Lattice(given, transitions, layout_of(batch["own"].shape[1], self.longest))
        losses = lattice.log_partition - np.bincount(rows, gained) - transitions[last, -1]

        of_scores, of_transitions = lattice.marginals()
        of_scores[rows, segments, labels] -= 1
        np.subtract.at(of_transitions, (previous, labels), 1)
        np.subtract.at(of_transitions[:, -1], last, 1)
        tangent = (scores * scores.new_tensor(of_scores)).sum()
        tangent = tangent + (self.transitions * scores.new_tensor(of_transitions)).sum()
        loss = (tangent - tangent.detach() + losses.sum()) / batch["size"]
        return loss, torch.from_numpy(losses < np.log(2))

    @staticmethod
    def summed(places: Tensor, batch: Batch) -> Tensor:
        """From each word's scores in each place, their sum over each segment."""
        first, last, only, inner = places.chunk(_PLACES, -1)
        sums, starts, lasts = inner.cumsum(1), batch["starts"], batch["ends"] - 1
        opening = torch.cat([first - sums, only - last - sums + inner], 1)
        starts = starts + (starts == lasts) * places.shape[1]
        return opening.index_select(1, starts) + (last + sums - inner).index_select(1, lasts)


class _Table(nn.Module):
    """The sum of the vectors of some features. Feature 0, the unknown one, has none.

    Adam moves every weight at one pace, so `scale` says how fast these learn beside the others.
    """

    def __init__(self, features: int, size: int, dropout: float, spread: float = 0, scale: float = 1) -> None:
        super().__init__()
        self.scale = scale
        self.weight, self.dropout = nn.Parameter(torch.randn(features, size) * spread), dropout
        self.weight.data[0] = 0

    def forward(self, numbers: Tensor) -> Tensor:
        if not self.training:
            # ONNX Runtime's fastest sum is a matrix product over the first axis.
            last = numbers.dim() - 1
            vectors = embedding(numbers.permute(last, *range(last)), self.weight)
            scales = vectors.new_full((1, vectors.shape[0]), self.scale)
            return (scales @ vectors.flatten(1)).reshape(vectors.shape[1:])
        flat = numbers.flatten(0, -2)
        kept = (flat > 0) & (torch.rand(flat.shape, device=flat.device) >= self.dropout)
        sizes = kept.sum(1)
        sums = embedding_bag(flat[kept], self.weight, sizes.cumsum(0) - sizes, mode="sum")
        return sums.unflatten(0, numbers.shape[:-1]) * (self.scale / (1 - self.dropout))


class _Projection(nn.Linear):
    """Of an encoder's vectors. They are standardised first, since a few dimensions dwarf the others."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.mean, self.scale = nn.Buffer(torch.zeros(inputs)), nn.Buffer(torch.ones(inputs))

    def standardise(self, sample: Tensor) -> None:
        self.mean.copy_(sample.mean(0))
        self.scale.copy_(_SPREAD / sample.std(0, correction=0).clamp(min=0.01))

    def forward(self, input: Tensor) -> Tensor:
        return super().forward((input - self.mean) * self.scale)


class FeatureCRF(SemiCRF):
    """Linear in the features. Their weights have a low rank, so that many labels cost little."""

    def __init__(self, vocabulary: Vocabulary, config: SlotsConfig) -> None:
        super().__init__(vocabulary, config)
        size, dropout = config.feature_size, config.feature_dropout
        self.own = _Table(len(vocabulary.own), size, dropout)
        self.context = _Table(len(vocabulary.context), size, dropout)
        self.sentence = _Table(len(vocabulary.own), size, dropout, scale=0.3)
        self.segments = _Table(len(vocabulary.segments), self.labels, dropout, scale=3)
        self.lexicon = _Table(vocabulary.lexicon_codes, self.labels, dropout, scale=5)
        self.places = nn.Linear(size, _PLACES * self.labels)
        self.whole = nn.Linear(size, self.labels)

    def scores(self, batch: Batch) -> Tensor:
        words = self.own(batch["own"]) + self.context(batch["context"])
        words = words + self.sentence(batch["own"][:, None, :, 0])
        segments = self.segments(batch["segments"]) + self.lexicon(batch["lexicon"][..., None])
        return self.summed(self.places(words) + self.whole(words).repeat(1, 1, _PLACES), batch) + segments


class RecurrentCRF(SemiCRF):
    """A bi-LSTM reads the words' own features, and a pretrained encoder's vectors if there are any."""

    def __init__(
        self, vocabulary: Vocabulary, config: SlotsConfig, encoder: PretrainedEncoder | None
    ) -> None:
        super().__init__(vocabulary, config, encoder)
        self.own = _Table(len(vocabulary.own), config.word_size, config.affix_dropout, spread=0.1)
        self.encoded = _Projection(encoder.size, config.word_size) if encoder else None
        self.reader = BiLSTM(config.word_size, config.hidden_size)
        self.places = nn.Linear(2 * config.hidden_size, _PLACES * self.labels)
        self.edges = nn.Linear(2 * config.hidden_size, 2 * config.segment_size)
        self.lexicon = _Table(vocabulary.lexicon_codes, config.segment_size, config.affix_dropout, scale=3)
        self.segments = nn.Linear(config.segment_size, self.labels)
        self.dropout = Dropout(config.dropout)

    def scores(self, batch: Batch) -> Tensor:
        own = batch["own"]
        if self.training:
            own = own * (torch.rand(*own.shape[:2], 1, device=own.device) >= self.config.word_dropout)
        words = self.own(own)
        if self.encoder and self.encoded:
            vectors = batch["vectors"] if "vectors" in batch else self.encoder(batch)
            words = words + self.encoded(vectors[:, 1:])
        rows, length = words.shape[:2]
        mirror = torch.arange(rows * length, device=words.device).view(rows, length).flip(1)
        states = self.dropout(self.reader(self.dropout(words), mirror))
        first, last = self.edges(states).chunk(2, -1)
        segments = first.index_select(1, batch["starts"]) + last.index_select(1, batch["ends"] - 1)
        segments = segments + self.lexicon(batch["lexicon"][..., None])
        return self.summed(self.places(states), batch) + self.segments(segments.relu())


class Pool(nn.Module):
    """A weighted mean of the scores of several CRFs, which is again a semi-Markov CRF."""

    def __init__(self, members: Sequence[SemiCRF], config: SlotsConfig) -> None:
        """Only the last member may have an encoder."""
        super().__init__()
        last = config.encoder_share if members[-1].encoder else 1 / len(members)
        shares = [*((1 - last) / (len(members) - 1) for _ in members[1:]), last]
        shares = [share / config.temperature for share in shares]
        self.members, self._weighted = nn.ModuleList(members), list(zip(shares, members, strict=True))

    def exported(self, batch: Batch) -> bytes:
        """An ONNX graph from a batch like this to its scores and the transitions."""
        axes = {
            "own": "rows words .",
            "context": "rows words .",
            "segments": "rows segments .",
            "lexicon": "rows segments",
            "starts": "segments",
            "ends": "segments",
        }
        example = {name: (batch[name], sizes) for name, sizes in axes.items()}
        if encoder := self._weighted[-1][1].encoder:
            example["vectors"] = torch.zeros(1, 1 + batch["own"].shape[1], encoder.size), "rows vectors ."

        def pooled(*tensors: Tensor) -> tuple[Tensor | int, Tensor | int]:
            inputs = dict(zip(example, tensors, strict=True))
            return (
                sum(share * member.scores(inputs) for share, member in self._weighted),
                sum(share * member.transitions for share, member in self._weighted),
            )

        return export(self, pooled, example, ["scores", "transitions"])
