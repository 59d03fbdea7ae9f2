"""A question with its taught words replaced, as text: a parser may read that and not the linked words."""

from collections.abc import Sequence

from msgspec.structs import replace

from scanner.grounding.utterance import Utterance
from scanner.parsers.parser import Interpretation
from scanner.parsers.taught.words import Edit


class Respelled:
    def __init__(self, original: Utterance, edits: Sequence[Edit]) -> None:
        """`original` has the words of the edits, at their places in the question as it was typed."""
        self.original, self.edits = original, edits
        self._spans: list[tuple[tuple[int, int], tuple[int, int]]] = []
        """For each edit, its span as typed and as respelled."""
        text, done = "", 0
        for edit in edits:
            text += original.question[done : edit.use.start]
            self._spans.append(((edit.use.start, edit.use.end), (len(text), len(text) + len(edit.text))))
            text, done = text + edit.text, edit.use.end
        words = []
        for word in original.words if edits else ():
            start, end = self._moved((word.start, word.end), forwards=True)
            words.append(replace(word, start=start, end=end))
        self.utterance = Utterance(text + original.question[done:], tuple(words)) if edits else original

    def as_typed(self, reading: Interpretation) -> Interpretation:
        """A reading of `utterance`, with its words and spans put back in terms of what the user typed."""
        if not self.edits:
            return reading
        question, candidates = self.original.question, []
        for candidate in reading.candidates:
            spans = [link.span and self._moved(link.span, forwards=False) for link in candidate.links]
            links = tuple(
                replace(link, span=span, word=question[slice(*span)]) if span else link
                for link, span in zip(candidate.links, spans, strict=True)
            )
            candidates.append(replace(candidate, links=links))
        typed = {
            part: question[edit.use.start : edit.use.end]
            for edit in self.edits
            for part in (edit.text, *edit.text.split())
        }
        unplaced = [typed.get(word, word) for word in reading.unplaced]
        return replace(reading, utterance=self.original, candidates=candidates, unplaced=unplaced)

    def _moved(self, span: tuple[int, int], forwards: bool) -> tuple[int, int]:
        """A span that ends inside an edit grows to hold all of it."""
        start, end = span
        for typed, spelled in self._spans:
            old, new = (typed, spelled) if forwards else (spelled, typed)
            if span[0] >= old[0]:
                start = new[0] if span[0] < old[1] else span[0] - old[1] + new[1]
            if span[1] > old[0]:
                end = max(span[1] - old[1], 0) + new[1]
        return start, end
