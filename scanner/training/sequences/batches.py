"""Examples as the choices that are right at each step, and batches of those for the attention decoder."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.funql.tree import Form
from scanner.parsers.arrays import mirror, stacked
from scanner.parsers.sequences.inputs import Inputs, Numbered, Question, batch_of
from scanner.transition.sequences.system import NO_PARENT, Action, State, System, sketched

_UNUSED = 1 << 14


class Pair(NamedTuple):
    question: Question
    actions: Sequence[Action]


class Steps(NamedTuple):
    words: Sequence[str]
    question: Numbered
    links: NDArray[np.int64]
    """[steps, 3]: the choice that is made, the parent's position, and the length of the finished sketch."""
    gold: NDArray[np.int64]
    """[steps, choices]: all that are right, padded with -1."""
    used: NDArray[np.int16]
    """[1, choices]: the step that first takes an action or spends a mention."""


def pairs_of(questions: Iterable[Question], forms: Iterable[Form], system: System) -> list[Pair | None]:
    """None where no actions build the form."""
    oracle = cache(system.oracle)
    return [
        Pair(question, actions) if (actions := oracle(form)) else None
        for question, form in zip(questions, forms, strict=True)
    ]


def steps_of(pair: Pair, inputs: Inputs, generate_mentioned: bool) -> Steps:
    """A constant is pointed to where it is mentioned: at a mention that is not yet spent, if there is one."""
    question, shared = inputs.numbered(pair.question), len(inputs.actions)
    mentions: dict[Action, list[int]] = {}
    for number, mention in enumerate(pair.question.mentions):
        mentions.setdefault(mention.action, []).append(number)
    used = np.full(shared + len(question.spans), _UNUSED, np.int16)
    gold = np.full((len(pair.actions), generate_mentioned + max([1, *map(len, mentions.values())])), -1)
    links, overlaps = [], question.overlaps
    state: State | None = inputs.system.start()
    for step, action in enumerate(pair.actions):
        if places := mentions.get(action):
            places = [place for place in places if used[shared + place] == _UNUSED] or places
        choices = [shared + place for place in places] if places else [inputs.actions[action]]
        spent = shared + overlaps[places[0]] if places else choices[0]
        used[spent] = np.minimum(used[spent], step)
        if places and generate_mentioned and action in inputs.actions:
            choices.append(inputs.actions[action])
        gold[step, : len(choices)] = choices
        links.append((choices[0], state.parent, sketched(state)) if state else (choices[0], NO_PARENT, 0))
        state = state and state.after(action)
    return Steps(pair.question.words, question, np.array(links), gold, used[None])


def collate(examples: Sequence[Steps], shared: int) -> dict[str, NDArray[Any]]:
    """What `AttentionDecoder.forward` reads, with `shared` actions in the vocabulary.

    "fed" counts through the vectors of the actions, of all the mentions, and of all the sketches.
    """
    arrays = batch_of([example.question for example in examples])
    gold = stacked([example.gold for example in examples], -1)
    count, steps, mentions = len(gold), gold.shape[1], arrays["spans"].shape[1]
    choices, parents, sketch = np.moveaxis(stacked([example.links for example in examples]), -1, 0)
    rows, real = np.arange(count)[:, None], gold[:, :, 0] >= 0
    vectors = choices + (choices >= shared) * rows * mentions
    has_parent, parents = real & (parents != NO_PARENT), parents.clip(0)
    above = vectors[rows, parents] * has_parent
    if sketch.any():
        lengths = sketch.max(1).clip(1)
        arrays |= {"sketches": vectors[:, : lengths.max()], "sketch_mirror": mirror(lengths)}
        above = np.where(parents < sketch, shared + count * mentions + rows * lengths.max() + parents, above)
    used = stacked([example.used for example in examples], _UNUSED)
    used = np.pad(used, ((0, 0), (0, 0), (0, shared + mentions - used.shape[2])), constant_values=_UNUSED)
    return arrays | {
        "fed": np.stack([np.pad(vectors[:, :-1], ((0, 0), (1, 0))), above], -1),
        "parents": parents + rows * steps,
        "has_parent": has_parent[..., None].astype(np.float32),
        "used": (used < np.arange(steps)[:, None]).astype(np.float32),
        "needed": (used[:, 0, :shared] < _UNUSED).astype(np.float32),
        "gold": gold,
        "real": real.astype(np.float32),
    }
