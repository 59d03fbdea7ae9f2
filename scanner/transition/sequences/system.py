"""What the attention decoder asks of a transition system.

The decoder knows actions only as a vocabulary, which it collects from the oracle's sequences. It scores
every action, and the search keeps those that `State.after` accepts. So constraints cost nothing in
training, and can be switched on a trained model.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from scanner.config import Config
from scanner.funql.language import Language

CONSTANT = "constant"
NO_PARENT = -1

SYSTEMS = {
    "seq2act": "scanner.transition.seq2act.system:make",
    "seq2seq": "scanner.transition.sequences.seq2seq:Seq2Seq",
    "seq2tree": "scanner.transition.sequences.seq2tree:Seq2Tree",
    "coarse2fine": "scanner.transition.sequences.coarse2fine:Coarse2Fine",
}
"""For each parser, what makes its `System` from a `Setting`."""


class Action(NamedTuple):
    """An entity, number or date is always `Action(CONSTANT, its type, its text)`.

    Where the question mentions it, the decoder points to the mention, so it need not have been trained on.
    """

    kind: str
    """The structure part."""
    name: str = ""
    """The semantic part."""
    constant: str = ""


class State(Protocol):
    """A partial form. It never changes."""

    finished: bool
    parent: int
    """The position of an earlier action that the next one belongs to, or `NO_PARENT`.

    That action, and the decoder's state when it was chosen, are fed to the next step.
    """

    def after(self, action: Action) -> State | None:
        """The next state; None if the action is not legal here."""


class System(Protocol):
    def oracle(self, form: Any) -> Sequence[Action] | None:
        """The actions that build a form; None if there are none."""

    def start(self) -> State: ...

    def build(self, actions: Sequence[Action]) -> Any | None:
        """The form of a finished sequence, the inverse of `oracle`; None if it is no form."""

    def parts(self, action: Action) -> Sequence[str]:
        """An action's embedding is the sum of its parts'. A mention's action comes without its text."""

    def files(self) -> Mapping[str, bytes]:
        """What a model folder must hold to make this system again."""


class Setting(NamedTuple):
    """What a system is made from. Training gives `forms` and `folder`, and loading gives `files`."""

    notation: Literal["funql", "lambda", "dcs"]
    config: Config
    language: Language | None = None
    """The knowledge base's, if the notation is FunQL."""
    forms: Sequence[Any] = ()
    """The training forms."""
    folder: Path | None = None
    """The data set's folder."""
    data: str = ""
    """The data set's name and split, as the user gave them."""
    files: Mapping[str, bytes] = {}


def make_system(parser: str, setting: Setting) -> System:
    return pkgutil.resolve_name(SYSTEMS[parser])(setting)
