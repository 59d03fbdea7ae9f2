"""Opens the nodes, one a step."""

import torch
from torch import Tensor, nn

from scanner.config.graph import GraphConfig
from scanner.neural.biaffine import DISTANCES, Biaffine, Distance
from scanner.neural.dropout import SharedDropout
from scanner.neural.graph.rows import pick, places_of, table
from scanner.neural.transformer import BARRED, TransformerDecoder
from scanner.transition.pgn import MAX_COUNT, View

_EVIDENCE = (BARRED, -1.0, 0.0, 2.5, 3.5, 4.5, 5.0)
"""What each grade of `parsers/graph/inventory.py` adds at first to a rule's score."""
_WORDS_TRIED = 3


class NodeDecoder(nn.Module):
    def __init__(self, rules: int, config: GraphConfig) -> None:
        super().__init__()
        size, self.rules = config.size, rules
        self.transformer = TransformerDecoder(size, config.layers, config.heads, config.dropout / 2)
        self.words = nn.Linear(4 * size, size)
        self.symbols = table(3 * rules + 2 * (MAX_COUNT + 1), size)
        self.distance, self.nearness = Distance(), table(DISTANCES, config.heads, 1.0)
        self.pointer = Biaffine(size, 3)
        self.label = nn.Sequential(
            nn.Linear(2 * size, size), nn.ReLU(), SharedDropout(config.dropout), nn.Linear(size, rules)
        )
        self.evidence = nn.Parameter(torch.ones(len(_EVIDENCE), 1))
        self.dropout = SharedDropout(config.dropout / 2)

    def forward(self, text: Tensor, lengths: Tensor, views: Tensor) -> tuple[Tensor, Tensor]:
        """With gold steps: each step's state, and its log-probabilities of the words."""
        view = View(*views.unbind(-1))
        steps, bias, distances = self._inputs(text, lengths, view)
        states = self.transformer(steps, text, bias)
        return states, self._point(states, text, view, distances, self._opened(text, view).cumsum(1))

    def step(
        self, count: int, text: Tensor, lengths: Tensor, grades: Tensor, views: Tensor, *past: Tensor
    ) -> tuple[Tensor, ...]:
        """The best actions (word x rules + rule) of each hypothesis, their scores, and the new cache.

        `past` starts with the row of the cache that each hypothesis continues.
        """
        used, *cache = (part.index_select(0, past[0]) for part in past[1:])
        view = View(*views.unbind(-1))
        steps, bias, distances = self._inputs(text, lengths, view)
        states, cache = self.transformer.step(steps, text, bias, cache)
        used = used.reshape(distances.shape) + self._opened(text, view)
        tried = min(count, _WORDS_TRIED)
        word_scores, words = self._point(states, text, view, distances, used).topk(tried)
        chosen = words.flatten(1)
        repeated = states[:, :, None].expand(-1, -1, tried, -1).flatten(1, 2)
        rule_scores = self.choose(repeated, pick(text, chosen), pick(grades, chosen).long())
        joint = (rule_scores + word_scores.flatten(1)[:, :, None]).reshape(
            words.shape[0], -1, tried * self.rules
        )
        scores, best = joint.topk(min(count, tried * self.rules))
        actions = words.gather(2, best // self.rules) * self.rules + best % self.rules
        return scores, actions, used.flatten(0, 1), *cache

    def choose(self, states: Tensor, words: Tensor, grades: Tensor) -> Tensor:
        """The log-probabilities of the rules, given the word that each step points at."""
        weights = self.evidence.abs().clamp(min=0.1) * torch.tensor(_EVIDENCE, device=grades.device)[:, None]
        # In ONNX Runtime, `index_select` is several times slower for single numbers.
        evidence = weights[:, 0].gather(0, grades.flatten()).reshape(grades.shape)
        return (self.label(torch.cat([states, words], -1)) + evidence).log_softmax(-1)

    def _inputs(self, text: Tensor, lengths: Tensor, view: View[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        rules, counts = self.rules, MAX_COUNT + 1
        words = torch.stack([view.word, view.word + 1, view.parent_word, view.sibling_word], -1)
        symbols = [view.rule, view.parent_rule + rules, view.sibling_rule + 2 * rules]
        symbols += [view.depth + 3 * rules, view.rank + 3 * rules + counts]
        vectors = pick(text, words.flatten(1)).reshape(text.shape[0], -1, self.words.in_features)
        steps = self.words(vectors) + self.symbols(torch.stack(symbols, -1)).sum(2)
        distances = self.distance.between(view.word, places_of(text))
        padding = BARRED * (places_of(text) >= lengths[:, None])
        bias = self.nearness(distances).permute(0, 3, 1, 2) + padding[:, None, None]
        return self.dropout(steps), bias, distances

    def _opened(self, text: Tensor, view: View[Tensor]) -> Tensor:
        return ((places_of(text)[:, None] == view.word[:, :, None]) & (view.rule > 0)[:, :, None]).long()

    def _point(
        self, states: Tensor, text: Tensor, view: View[Tensor], distances: Tensor, used: Tensor
    ) -> Tensor:
        places = places_of(text)
        features = [distances, self.distance.between(view.parent_word, places), used.clamp(max=4)]
        barred = (places[:, None] < view.lowest[:, :, None]) | (places[:, None] > view.highest[:, :, None])
        return (self.pointer(states, text, features) + BARRED * barred).log_softmax(-1)
