"""Coarse2Fine (Dong and Lapata 2018) writes a sketch without constants and variables, then fills it in.

    (lambda $0 e (and (flight $0) (from $0 denver:ci)))
    the sketch     open lambda@2   open and@0   atom flight@1   atom from@2   close   close
    the details    $0   e   $0   $0   denver:ci

`@2` stands for two leading leaves, an atom has nothing but leaves, and a `hole` is any other leaf.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from scanner.funql.tree import Call, Form
from scanner.transition.sequences.system import CONSTANT, NO_PARENT, Action
from scanner.transition.sequences.trees import CLOSE, LEAF, OPEN, TreeWriter

ATOM = "atom"
HOLE = Action("hole")


def _node(action: Action) -> tuple[str, int]:
    """The label of a sketch's action, and how many leaves it stands for."""
    label, _, count = action.name.rpartition("@")
    return label, int(count) if count else action == HOLE


class Sketch(Struct, frozen=True, gc=False):
    opened: tuple[int, ...] = ()
    owners: tuple[int, ...] = ()
    """For each leaf that is missing, the position of the action that stands for it."""
    length: int = 0
    finished: bool = False
    parent: int = NO_PARENT

    def after(self, action: Action) -> Sketch | Details | None:
        if action.kind in (LEAF, CONSTANT) or (action == CLOSE and not self.opened):
            return None
        opened = self.opened[:-1] if action == CLOSE else self.opened + (self.length,) * (action.kind == OPEN)
        owners = self.owners + (self.length,) * _node(action)[1]
        if opened:
            return Sketch(opened, owners, self.length + 1, parent=opened[-1])
        return Details.of(owners, self.length + 1)


class Details(Struct, frozen=True, gc=False):
    owners: tuple[int, ...]
    sketched: int
    finished: bool
    parent: int

    @classmethod
    def of(cls, owners: tuple[int, ...], sketched: int) -> Details:
        return cls(owners, sketched, not owners, owners[0] if owners else NO_PARENT)

    def after(self, action: Action) -> Details | None:
        return Details.of(self.owners[1:], self.sketched) if action.kind in (LEAF, CONSTANT) else None


class Coarse2Fine(TreeWriter):
    def start(self) -> Sketch:
        return Sketch()

    def oracle(self, form: Form) -> list[Action]:
        details: list[Action] = []

        def sketch(node: Form) -> Iterator[Action]:
            if leaf := self.trees.leaf_action(node):
                details.append(leaf)
                yield HOLE
                return
            assert isinstance(node, Call)
            label, children = node.name, node.args
            count = 0
            while count < len(children) and (leaf := self.trees.leaf_action(children[count])):
                details.append(leaf)
                count += 1
            yield Action(ATOM if count == len(children) else OPEN, f"{label}@{count}")
            if count < len(children):
                for child in children[count:]:
                    yield from sketch(child)
                yield CLOSE

        return list(sketch(form)) + details

    def build(self, actions: Sequence[Action]) -> Form:
        details = (self.trees.leaf(action) for action in actions if action.kind in (LEAF, CONSTANT))
        stack: list[tuple[str, list[Form]]] = [("", [])]
        for action in actions:
            if action == HOLE:
                stack[-1][1].append(next(details))
            if action.kind in (OPEN, ATOM):
                label, count = _node(action)
                stack.append((label, [next(details) for _ in range(count)]))
            if action.kind == ATOM or action == CLOSE:
                label, children = stack.pop()
                stack[-1][1].append(Call(label, tuple(children)))
        return stack[0][1][0]

    def parts(self, action: Action) -> list[str]:
        if action.kind not in (OPEN, ATOM):
            return super().parts(action)
        label, count = _node(action)
        return [f"{action.kind}@{count}", label]
