"""Tags sentences with a trained semi-Markov CRF."""

from collections.abc import Iterator, Mapping, Sequence

from scanner.parsers.encoder import WordEncoder
from scanner.parsers.runtime import open_graph
from scanner.slots.features import Gazetteer, Words, features_of
from scanner.slots.lattice import Lattice
from scanner.slots.spans import Hypothesis, Spans
from scanner.slots.vocabulary import Vocabulary, batches_of

VOCABULARY_FILE = "vocabulary.npz"
SCORER_FILE = "scorer.onnx"


class Tagger:
    """Threads can share it. A sentence is a sequence of words."""

    def __init__(self, files: Mapping[str, bytes], gazetteer: Gazetteer | None = None) -> None:
        self.files = files
        self.vocabulary = Vocabulary.from_bytes(files[VOCABULARY_FILE])
        self.encoder = WordEncoder.of(files)
        self._scorer = open_graph(files[SCORER_FILE])
        self._gazetteer = gazetteer if self.vocabulary.has_names else None

    def tag(self, sentences: Sequence[Words]) -> list[Spans]:
        """Each sentence's likeliest slots."""
        tagged: list[Spans] = [()] * len(sentences)
        for positions, lattice in self._lattices(sentences):
            for position, path in zip(positions, lattice.best()[0], strict=True):
                tagged[position] = self.vocabulary.spans(path)
        return tagged

    def n_best(self, sentences: Sequence[Words], n: int) -> list[list[Hypothesis]]:
        """Each sentence's `n` likeliest segmentations, the best first. A short sentence may have fewer."""
        lists = [[Hypothesis((), 0.0)] for _ in sentences]
        for positions, lattice in self._lattices(sentences):
            best, totals = lattice.best() if n == 1 else None, lattice.log_partition.tolist()
            for row, (position, total) in enumerate(zip(positions, totals, strict=True)):
                paths = [(best[0][row], float(best[1][row]))] if best else lattice.n_best(row, n)
                lists[position] = [
                    Hypothesis(self.vocabulary.spans(path), min(score - total, 0.0)) for path, score in paths
                ]
        return lists

    def _lattices(self, sentences: Sequence[Words]) -> Iterator[tuple[list[int], Lattice]]:
        vocabulary = self.vocabulary
        for positions, layout in batches_of(sentences, vocabulary.longest, len(vocabulary.labels)):
            batch = [sentences[position] for position in positions]
            inputs = vocabulary.inputs(features_of(batch, layout, self._gazetteer), layout)
            vectors = {"vectors": self.encoder(batch)} if self.encoder else {}
            scores, transitions = self._scorer(
                {**inputs, **vectors, "starts": layout.starts, "ends": layout.ends}
            )
            yield positions, Lattice(scores, transitions, layout)
