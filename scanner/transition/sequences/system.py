"""What the attention decoder asks of a transition system.

The decoder knows actions only as a vocabulary, which it collects from the oracle's sequences. It scores
every action, and the search keeps those that `State.after` accepts. So constraints cost nothing in
training, and can be switched on a trained model.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from scanner.config import Config
from scanner.funql.language import Language
from scanner.funql.tree import Form
from scanner.notations.ontology import Ontology

CONSTANT = "constant"
NO_PARENT = -1
LABEL_WORD = "word:"

SYSTEMS = {
    "seq2act": "scanner.transition.seq2act.system:Seq2Act",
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

    @property
    def finished(self) -> bool: ...

    @property
    def parent(self) -> int:
        """The position of an earlier action that the next one belongs to, or `NO_PARENT`.

        That action, and the decoder's state when it was chosen, are fed to the next step.
        """

    def after(self, action: Action) -> State | None:
        """The next state; None if the action is not legal here."""


class System(Protocol):
    def oracle(self, form: Form) -> Sequence[Action] | None:
        """The actions that build a form; None if there are none."""

    def start(self) -> State: ...

    def build(self, actions: Sequence[Action]) -> Form | None:
        """The form of a finished sequence, the inverse of `oracle`; None if it is no form."""

    def parts(self, action: Action) -> Sequence[str]:
        """An action's embedding is the sum of its parts'.

        A part that is `LABEL_WORD` and a stem also favours the action where the decoder attends to that word.
        """

    def files(self) -> Mapping[str, bytes]:
        """What a model folder must hold to make this system again."""


class Setting(NamedTuple):
    """What a system is made from. Training gives `forms` and `ontology`, and loading gives `files`."""

    notation: str
    """One of "funql", "lambda" and "dcs"."""
    config: Config
    language: Language | None = None
    """The knowledge base's, if the notation is FunQL."""
    forms: Sequence[Form] = ()
    """The training forms."""
    files: Mapping[str, bytes] = {}
    ontology: Ontology = Ontology()
    """The data set's labels and signatures."""


def sketched(state: State) -> int:
    """How many actions, from the first on, are a finished sketch. A parent among them is read in context."""
    return getattr(state, "sketched", 0)


def graph_of(system: System, form: Form) -> dict[str, Any] | None:
    """A form's semantic graph, if the system has a method `graph` to give it."""
    return system.graph(form) if hasattr(system, "graph") else None


def make_system(parser: str, setting: Setting) -> System:
    return pkgutil.resolve_name(SYSTEMS[parser])(setting)
