"""The two-stage network in DyNet, an example at a time, as the paper trains and runs it.

It takes its weights from a PyTorch network, so the benchmark can check that both compute the same.
"""

from collections.abc import Sequence
from typing import Any

import dynet_config
import numpy as np

dynet_config.set(mem=256, random_seed=1)
import dynet as dy  # noqa: E402

from scanner.config import TrainingConfig  # noqa: E402
from scanner.neural.two_stage import TwoStageNetwork  # noqa: E402
from scanner.parsers.two_stage.inputs import MENTION, UNKNOWN, Inputs, Question  # noqa: E402
from scanner.training.derivations import Derivation  # noqa: E402
from scanner.transition.search import Choices, Hypothesis  # noqa: E402
from scanner.transition.tree_system import ANSWER, State, Subtree  # noqa: E402

NEVER, TINY = -1e9, 1e-15


class Baseline:
    def __init__(self, network: TwoStageNetwork, inputs: Inputs, config: TrainingConfig) -> None:
        self.inputs, self.config, self.model = inputs, network.config, dy.ParameterCollection()
        weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
        self.features = self.model.lookup_parameters_from_numpy(weights.pop("features.weight"))
        self.forwards, self.backwards, self.stack = (
            self._lstm(weights, name) for name in ("buffer.forwards", "buffer.backwards", "stack.lstm")
        )
        symbols = inputs.symbols()
        weights["learned.weight"] = weights["learned.weight"][symbols["learned"]].T
        self.weights = {name: self.model.parameters_from_numpy(array) for name, array in weights.items()}
        # Each symbol's label as a mixture of the few words that labels have.
        self.label_words, places = np.unique(symbols["labels"], return_inverse=True)
        self.label_shares = np.zeros((len(self.label_words), len(places)))
        np.add.at(self.label_shares, (places, np.arange(len(places))[:, None]), symbols["shares"])
        self.trainer = dy.AdamTrainer(self.model, config.learning_rate, *config.betas)
        self.frozen: list[np.ndarray] | None = None

    def _lstm(self, weights: dict[str, np.ndarray], name: str) -> Any:
        def gates(part: str) -> np.ndarray:
            admit, forget, new, emit = np.split(weights.pop(f"{name}.{part}_l0"), 4)
            return np.concatenate([admit, forget, emit, new])

        arrays = gates("weight_ih"), gates("weight_hh"), gates("bias_ih") + gates("bias_hh")
        builder = dy.VanillaLSTMBuilder(1, arrays[0].shape[1], arrays[1].shape[1], self.model, False, 0.0)
        for parameter, array in zip(builder.get_parameters()[0], arrays, strict=True):
            parameter.set_value(array)
        return builder

    def affine(self, name: str, vector: Any) -> Any:
        return dy.affine_transform([self.weights[f"{name}.bias"], self.weights[f"{name}.weight"], vector])

    def symbols(self) -> list[Any]:
        """The symbols' vectors and the weights of stage one: constants, once training is over."""
        if self.frozen is not None:
            return [dy.inputTensor(array) for array in self.frozen]
        words = dy.concatenate_cols([self.features[int(word)] for word in self.label_words])
        labels = self.weights["from_label.weight"] * words * dy.inputTensor(self.label_shares)
        vectors = self.weights["learned.weight"] + labels
        return [vectors, self.weights["to_symbol.weight"] * vectors]

    def freeze(self) -> None:
        dy.renew_cg()
        self.frozen = [expression.npvalue() for expression in self.symbols()]

    def loss(self, question: Question, derivation: Derivation, training: bool = True) -> Any:
        graph, terms = Graph(self, question, training), []
        state, stacks = self.inputs.system.start(), [graph.bottom]
        for symbol, gold in zip(derivation.symbols, derivation.gold, strict=True):
            stacks.append(stacks[state.beneath].add_input(graph.drop(graph.item(state.pushed))))
            probabilities, word, legal = graph.step(stacks[-1].output(), state)
            terms.append(dy.log(dy.esum([probabilities[action] for action in gold]) + TINY))
            if training:
                spread = dy.dot_product(dy.log(probabilities + 1e-8), legal)
                terms.append(spread * (self.config.smoothing / float(state.legal[graph.actions].sum())))
            if training and self.inputs.system.symbols[symbol].role == "predicate":
                alone = dy.cdiv(dy.pick(graph.alone, symbol, 1), graph.alone * legal + TINY)
                terms.append(dy.log(dy.dot_product(word, alone) + TINY) * self.config.lexical_weight)
            state = state.after(symbol)
        return -dy.esum(terms)

    def learn(self, question: Question, derivation: Derivation) -> float:
        loss = self.loss(question, derivation)
        value = loss.value()
        loss.backward()
        self.trainer.update()
        return value


class Graph:
    """One question's computation graph. It is also the scorer of the beam search."""

    def __init__(self, baseline: Baseline, question: Question, training: bool = False) -> None:
        dy.renew_cg()
        self.baseline, self.question = baseline, question
        self.rate = baseline.config.dropout if training else 0
        size, batch = baseline.config.stack_size, baseline.inputs.batch([question])
        self.actions, allowed = batch["actions"][0], batch["allowed"][0].T
        self.general = baseline.inputs.general(len(self.actions))
        self.vectors, outputs = baseline.symbols()
        self.outputs = dy.transpose(dy.select_cols(outputs, self.actions.tolist()))
        targets = dy.transpose(dy.select_cols(self.vectors, self.actions.tolist()))

        words = []
        for first, *rest in question.features:
            dropped = training and first > MENTION and np.random.random() < baseline.config.word_dropout
            words.append(dy.esum([baseline.features[n] for n in (UNKNOWN if dropped else first, *rest)]))
        noisy = [self.drop(word) for word in words]
        forwards = baseline.forwards.initial_state().transduce(noisy)
        backwards = baseline.backwards.initial_state().transduce(noisy[::-1])[::-1]
        buffer = self.drop(dy.concatenate([dy.concatenate_cols(forwards), dy.concatenate_cols(backwards)]))
        read = baseline.affine("read_buffer", buffer)
        self.keys, self.values = dy.transpose(read[:size]), read[size : 2 * size]
        self.pointers = dy.transpose(read[2 * size : 3 * size])
        alone = baseline.weights["read_word.weight"] * dy.concatenate_cols(words)
        mask, forbidden = dy.inputTensor(allowed), dy.inputTensor((1 - allowed) * NEVER)

        def ground(word: Any) -> Any:
            return dy.cmult(dy.softmax(targets * word + forbidden) + 1e-10, mask)

        self.grounding = ground(alone + read[3 * size :])
        self.by_word = dy.transpose(self.grounding)
        self.alone = dy.transpose(ground(alone)) if training else None
        self.allowed = allowed
        bottom = dy.tanh(baseline.affine("bottom", dy.pick(buffer, 0, 1)))
        self.bottom = baseline.stack.initial_state([bottom[size:], bottom[:size]])

    def drop(self, vector: Any) -> Any:
        return dy.dropout(vector, self.rate) if self.rate else vector

    def item(self, subtree: Subtree) -> Any:
        symbol, children = subtree
        vector = dy.pick(self.vectors, symbol, 1)
        if not children:
            return vector
        joined = dy.concatenate([vector, dy.average([self.item(child) for child in children])])
        return dy.tanh(self.baseline.affine("stack.composition", joined))

    def step(self, top: Any, state: State) -> tuple[Any, Any, Any]:
        marks = state.legal[self.actions]
        legal = dy.inputTensor(marks)
        context = self.values * dy.softmax(self.keys * top)
        hidden = self.drop(dy.tanh(self.baseline.affine("from_stack", top) + context))
        choice = dy.softmax(self.outputs * hidden + dy.inputTensor((marks + self.general < 1.5) * NEVER))
        unreachable = dy.inputTensor((marks @ self.allowed == 0) * NEVER)
        word = dy.softmax(self.pointers * hidden + unreachable) * choice[ANSWER]
        grounded = self.grounding * dy.cdiv(word, self.by_word * legal + TINY)
        return dy.cmult(choice + grounded, legal), word, legal

    def score(
        self, inputs: Sequence[int], beams: Sequence[Sequence[Hypothesis[State]]], count: int
    ) -> Choices:
        scores = []
        for hypothesis in beams[0]:
            state, under = hypothesis.state, hypothesis.parent
            while under is not None and under.state.nodes > state.beneath:
                under = under.parent
            hypothesis.memory = (self.bottom if under is None else under.memory).add_input(
                self.item(state.pushed)
            )
            scores.append(dy.log(self.step(hypothesis.memory.output(), state)[0] + TINY).npvalue())
        best = np.argsort(np.negative(scores))[:, :count]
        return [np.take_along_axis(np.array(scores), best, 1).tolist()], [best.tolist()]

    def advance(self, source: int, state: State, action: int) -> State | None:
        return state.after(int(self.actions[action]))
