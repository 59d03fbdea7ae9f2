"""Examples as the actions that build their forms, and batches of those for the two-stage network.

With the gold actions known, so is the stack at every step. Each of those stacks is the bottom part of
the stack at some TER, so the stack LSTM reads one row for each leaf, and a whole batch in one call.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.funql.lowering import find_entities
from scanner.funql.tree import Call, Form
from scanner.grounding.lexicon import Bag
from scanner.grounding.utterance import Referent, Utterance
from scanner.parsers.arrays import padded
from scanner.parsers.two_stage.inputs import MENTION, Arrays, Inputs, Question
from scanner.transition.scope import Scope
from scanner.transition.tree_system import Subtree, TreeSystem, oracle

ILL_TYPED = "its form is ill-typed or too long"
UNMENTIONED = "its form has a name or number that the question does not mention"
OUT_OF_REACH = "its form is not a path from what the question names, as an open domain needs"


class Derivation(NamedTuple):
    utterance: Utterance
    form: Form
    symbols: list[int]
    """The symbol of each NT and TER after `answer`."""
    gold: list[list[int]]
    """The actions that are right at each step: a symbol, or the slots that hold the constant."""
    legal: NDArray[np.float32]
    stacks: list[tuple[Subtree, ...]]
    tops: list[tuple[int, int]]
    """For each step, which of `stacks` it sees, and up to which item."""
    constants: list[Form]
    scope: Scope | None = None
    """If there is one, `legal` is over its actions, and not over the symbols."""
    rivals: tuple[tuple[float, Derivation], ...] = ()
    """Other forms that give the same answer, each with its log-odds against this one."""

    def bag(self, system: TreeSystem) -> Bag:
        return Counter(system.symbols[symbol].concept for symbol in self.symbols)


def derive(
    utterance: Utterance, form: Form, system: TreeSystem, scope: Scope | None = None
) -> Derivation | str:
    """The derivation of a form from an utterance, or the reason why the parser could never build it."""
    referents = [referent for word in utterance.words for referent in word.referents]
    state = system.start()
    seen: list[tuple[Subtree, ...]] = [()]
    symbols, gold, legal, constants, tops = [], [], [], [], []
    stacks: list[tuple[Subtree, ...]] = []
    for node in [action.node for action in oracle(form, system.language) if action.node is not None][1:]:
        symbol = system.number(node)
        if symbol is None or system.symbols[symbol].role == "mention":
            slots = [slot for slot, referent in enumerate(referents) if _denotes(referent, node, system)]
            slots = [
                slot for slot in slots if state.legal[system.numbers[referents[slot].symbol, 0]]
            ] or slots
            if not slots:
                return UNMENTIONED
            symbol = system.numbers[referents[slots[0]].symbol, 0]
            constants.append(referents[slots[0]].form)
            gold.append(
                [system.shared + s for s in slots if referents[s].symbol == referents[slots[0]].symbol]
            )
        elif scope is None:
            gold.append([symbol])
        else:
            gold.append([scope.actions.index(symbol)] if symbol in scope.actions else [])
        symbols.append(symbol)
        legal.append(scope.legal(state) if scope else state.legal)
        if scope and not legal[-1][gold[-1]].any():
            return OUT_OF_REACH
        seen.append((*seen[state.beneath], state.pushed))
        tops.append((len(stacks), len(seen[-1]) - 1))
        if not system.symbols[symbol].arity:
            stacks.append(seen[-1])
        following = state.after(symbol)
        if following is None:
            return ILL_TYPED
        state = following
    return Derivation(utterance, form, symbols, gold, np.array(legal), stacks, tops, constants, scope)


def _denotes(referent: Referent, constant: Form, system: TreeSystem) -> bool:
    """Whether a referent is this constant, however that is spelled, or one of its bearers."""
    if constant == referent.form or constant in referent.namesakes:
        return True
    language = system.language
    if not (isinstance(constant, Call) and constant.name in (*language.constructors, "entity")):
        return False
    if referent.symbol not in language.constructors:
        return False
    wanted = set(find_entities(constant, language))
    bearers = [form for form in (referent.form, *referent.namesakes) if isinstance(form, Call)]
    return any(not wanted.isdisjoint(find_entities(bearer, language)) for bearer in bearers)


def collate(batch: Sequence[tuple[Question, Derivation]], inputs: Inputs) -> Arrays:
    """What `TwoStageNetwork.forward` reads, but for the symbols' own arrays.

    In an open domain the symbols are numbered anew, and "used" lists those that the batch needs.
    """
    forms = [(n, *form) for n, (_, first) in enumerate(batch) for form in ((0.0, first), *first.rivals)]
    arrays = inputs.batch([batch[number][0] for number, _, _ in forms])
    derivations = [derivation for _, _, derivation in forms]
    if len(forms) > len(batch):
        arrays["priors"] = np.full((len(batch), len(forms)), -np.inf, np.float32)
        arrays["priors"][[form[0] for form in forms], range(len(forms))] = [form[1] for form in forms]
    actions, symbols = arrays["actions"].shape[1], list(range(inputs.system.shared))
    if inputs.system.scoped:
        arrays["used"], places = np.unique(arrays["actions"], return_inverse=True)
        arrays["actions"], symbols = places.reshape(len(forms), actions), arrays["used"].tolist()
    steps = max(len(derivation.symbols) for derivation in derivations)
    stacks = [stack for derivation in derivations for stack in derivation.stacks]
    depth = max(map(len, stacks))
    items, composition = _compositions([item for stack in stacks for item in stack if item[1]], symbols)

    legal = np.zeros((len(forms), steps, actions), np.float32)
    gold = np.zeros((len(forms), steps, actions), np.float32)
    tops, right = [], []
    owners: list[int] = []
    for row, derivation in enumerate(derivations):
        marks = derivation.legal if derivation.scope else derivation.legal[:, arrays["actions"][row]]
        legal[row, : len(marks), : marks.shape[1]] = marks
        tops.append([(len(owners) + stack) * depth + top for stack, top in derivation.tops])
        owners += [row] * len(derivation.stacks)
        right += [
            (row * steps + step) * actions + a
            for step, choices in enumerate(derivation.gold)
            for a in choices
        ]
    gold.flat[right] = 1
    predicates = arrays["allowed"][:, 0, :, None].astype(np.float32)
    first = arrays["features"][:, :, :1].astype(np.int64)
    return (
        arrays
        | composition
        | {
            "droppable": (first > MENTION) & (np.arange(arrays["features"].shape[2]) == 0),
            "stacks": padded([[items[item] for item in stack] for stack in stacks]),
            "owners": np.array(owners),
            "tops": padded(tops),
            "legal": legal,
            "general": inputs.general(actions),
            "gold": gold,
            "real": gold.max(2),
            "grounded": (gold @ predicates)[:, :, 0],
        }
    )


def _compositions(subtrees: Sequence[Subtree], symbols: Sequence[int]) -> tuple[dict[Subtree, int], Arrays]:
    """Numbers for the symbols and then the subtrees, and how to compose all those of one height at once."""
    heights: dict[Subtree, int] = {}

    def height(subtree: Subtree) -> int:
        if subtree[1] and subtree not in heights:
            heights[subtree] = 1 + max(map(height, subtree[1]))
        return heights.get(subtree, 0)

    for subtree in subtrees:
        height(subtree)
    ordered = sorted(heights, key=heights.__getitem__)
    numbers = {item: n for n, item in enumerate([*((symbol, ()) for symbol in symbols), *ordered])}
    mixes = np.zeros((len(ordered), len(numbers)), np.float32)
    for row, (_, children) in enumerate(ordered):
        for child in children:
            mixes[row, numbers[child]] += 1 / len(children)
    ends = np.cumsum([0, *Counter(map(heights.__getitem__, ordered)).values()])
    parents = np.array([numbers[symbol, ()] for symbol, _ in ordered], np.int64)
    return numbers, {"parents": parents, "mixes": mixes, "levels": np.stack([ends[:-1], ends[1:]], 1)}
