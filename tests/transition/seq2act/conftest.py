import pytest

from scanner.config import Config
from scanner.config.seq2act import Seq2ActConfig
from scanner.transition.seq2act.system import Seq2Act
from scanner.transition.sequences.system import CONSTANT, Action, Setting


@pytest.fixture(scope="session")
def system_of():
    def system(notation, structure=True, semantics=True, **setting):
        return Seq2Act(Setting(notation, Config(seq2act=Seq2ActConfig(structure, semantics)), **setting))

    return system


@pytest.fixture(scope="session")
def written():
    """Actions as text: `kind:name`, and an entity as its text."""
    return lambda actions: " ".join(a.constant or f"{a.kind}:{a.name}".removesuffix(":") for a in actions)


@pytest.fixture(scope="session")
def actions():
    """Reads `kind:name`, and `type=text` for an entity."""

    def action(word):
        kind, _, name = word.partition(":")
        if kind in ("argument", "focus", "return") or kind.startswith(("add_", "start_", "end_")):
            return Action(kind, name)
        return Action(CONSTANT, *word.split("="))

    return lambda text: list(map(action, text.split()))


@pytest.fixture(scope="session")
def accepts():
    def accepted(system, actions):
        state = system.start()
        for action in actions:
            state = state and state.after(action)
        return state is not None

    return accepted
