"""Trains a decoder that writes FunQL, from the same corpus as the two-stage parser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

import msgspec
from msgspec.structs import replace

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form
from scanner.grounding.coverage import Usage
from scanner.parsers.model import Model
from scanner.parsers.sequences.parser import WORDING_FILE, SequenceParser, Wording, question_of
from scanner.parsers.two_stage.inputs import concept_labels
from scanner.training.combined import synthesised
from scanner.training.corpus import Corpus
from scanner.training.derivations import Derivation
from scanner.training.request import Job
from scanner.training.sequences.batches import Pair, pairs_of
from scanner.training.sequences.trainee import train_decoder
from scanner.training.taught import learnable, taught_examples
from scanner.training.train import epochs_for, with_min_confidence
from scanner.transition.sequences.system import Setting, make_system
from scanner.transition.symbols import is_general, name_of


def train_on_kb(job: Job) -> Model:
    config, kb, examples, synthetic = job.config, job.kb, job.examples, []
    if job.own_kb:
        examples = [*examples, *learnable(taught_examples(job.lessons, kb), kb)]
        synthetic = synthesised(kb, examples, config, job.seed)
    config = with_min_confidence(config, examples)
    refitted = config.training.refit > 0
    settings = replace(config.training, held_out=0.0) if refitted else config.training
    corpus = Corpus(kb, examples, synthetic, settings, job.seed, progress=job.progress is True)
    epochs = [corpus.epoch() for _ in range(epochs_for(len(corpus.epoch()), config))]
    setting = Setting("funql", config, kb.language, [derivation.form for derivation in corpus.attested])
    system = make_system(config.parser, setting)

    distinct = {id(derivation): derivation for derivation in chain(corpus.held_out, *epochs)}
    forms = (_as_mentioned(d.form, iter(d.constants), kb.language) for d in distinct.values())
    made = pairs_of((question_of(d.utterance) for d in distinct.values()), forms, system)
    pairs = dict(zip(distinct, made, strict=True))

    def paired(derivations: Sequence[Derivation]) -> list[Pair]:
        return [pair for derivation in derivations if (pair := pairs[id(derivation)])]

    files, record = train_decoder(
        system, setting, list(map(paired, epochs)), paired(corpus.held_out), job.seed, job.progress
    )
    files[WORDING_FILE] = msgspec.json.encode(_wording(corpus))
    skipped = sum(map(len, corpus.skipped.values())) + len(corpus.given) - len(paired(corpus.given))
    record |= {
        "examples": len(examples),
        "skipped": skipped,
        "synthesised": len(synthetic),
        "refitted": refitted,
    }
    return Model(SequenceParser(config.parser, files, kb.language), kb, record)


def _as_mentioned(form: Form, constants: Iterator[Form], language: Language) -> Form:
    """The form with each constant spelled as the linker gives it."""
    if isinstance(form, Call) and not language.is_leaf(form):
        return Call(form.name, tuple(_as_mentioned(argument, constants, language) for argument in form.args))
    return form if is_general(name_of(form, language), language) else next(constants)


def _wording(corpus: Corpus) -> Wording:
    system, attested = corpus.system, corpus.attested
    examples = [(d.utterance, d.bag(system), d.constants) for d in attested]
    met = {number for derivation in attested for number in derivation.symbols}
    symbols = [symbol for number, symbol in enumerate(system.symbols) if number in met or not symbol.arity]
    leaves = [symbol.name for symbol in symbols if not symbol.arity]
    usage = Usage.learn(examples, concept_labels(symbols), leaves)
    return Wording([(symbol.name, symbol.arity) for symbol in symbols], usage)
