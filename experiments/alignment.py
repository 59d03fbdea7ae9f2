"""Whether the ungrounded form means something: its words against GEO-Aligned's, with the gold form forced."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from scanner.data import registry
from scanner.data.examples import Example
from scanner.data.geoquery import read_alignments
from scanner.parsers.model import Model
from scanner.parsers.two_stage.decoder import Decoder
from scanner.parsers.two_stage.parser import TwoStageParser
from scanner.text.tokens import name_key
from scanner.training.derivations import Derivation, derive
from scanner.transition.search import Hypothesis
from scanner.transition.tree_system import oracle

Chooser = Callable[[Example], list[tuple[str, str]]]
"""Gives (predicate, word) for each KB predicate in an example's form."""


def predicates(model: Model, example: Example) -> list[str]:
    system = two_stage(model).system
    nodes = [action.node for action in oracle(example.form, model.kb.language) if action.kind == "NT"]
    numbers = [number for number in map(system.number, nodes) if number is not None]
    return [system.symbols[number].name for number in numbers if system.symbols[number].role == "predicate"]


def two_stage(model: Model) -> TwoStageParser:
    assert isinstance(model.parser, TwoStageParser)
    return model.parser


def by_parser(model: Model) -> Chooser:
    """A form that cannot be forced gives no words, so all its predicates count as wrong."""
    parser = two_stage(model)

    def choose(example: Example) -> list[tuple[str, str]]:
        utterance = model.linker.link(example.question)
        derivation = derive(utterance, example.form, parser.system)
        if not isinstance(derivation, Derivation):
            return []
        decoder = Decoder(parser.network, [parser.inputs.question(utterance)])
        step, chosen = Hypothesis(parser.system.start()), []
        for number, actions in zip(derivation.symbols, derivation.gold, strict=True):
            decoder.score([0], [[step]], 1)
            step = Hypothesis(step.state.after(number), 0.0, step, actions[0])
            if (symbol := parser.system.symbols[number]).role == "predicate":
                position = decoder.word(0, step)
                chosen.append((symbol.name, utterance.words[position - 1].text if position else "ε"))
        return chosen

    return choose


def by_cooccurrence(model: Model, training: Sequence[Example]) -> Chooser:
    """The baseline: the word, other than a name, with the best Dice coefficient in the training pairs."""

    def words(example: Example) -> list[str]:
        return list(
            dict.fromkeys(w.text for w in model.linker.link(example.question).words if not w.referents)
        )

    counts: Counter[str | tuple[str, ...]] = Counter()
    for example in training:
        names = set(predicates(model, example))
        counts.update([*words(example), *((name,) for name in names)])
        counts.update((name, word) for name in names for word in words(example))

    def best(name: str, example: Example) -> str:
        return max(words(example), key=lambda word: counts[name, word] / (counts[name,] + counts[word] or 1))

    return lambda example: [(name, best(name, example)) for name in predicates(model, example)]


def agreement(model: Model, examples: Sequence[Example], choose: Chooser) -> tuple[float, int, Counter]:
    """The percentage of predicates given GEO-Aligned's word, their number, and the disagreements.

    Only questions whose tokens agree count, and only predicates that GEO-Aligned's form has as well.
    """
    alignments = read_alignments(registry.folder_of("geoquery"))
    right = total = 0
    wrong: Counter[tuple[str, str, str]] = Counter()
    for example in examples:
        pairs = alignments[example.origin]
        if name_key(" ".join(word for word, _ in pairs if word != "ε")) != name_key(example.question):
            continue
        gold, ours = defaultdict(list), defaultdict(list)
        for word, name in pairs:
            gold[name.removesuffix("(all)")].append(word)
        for name, word in choose(example):
            ours[name].append(word)
        for name, count in Counter(predicates(model, example)).items():
            cases = min(count, len(gold[name]))
            hits = (Counter(gold[name]) & Counter(ours[name])).total()
            right, total = right + hits, total + cases
            if hits < cases:
                wrong[name, " ".join(gold[name]), " ".join(ours[name])] += cases - hits
    return 100 * right / total, total, wrong
