"""Trains a decoder that writes a data set's lambda or lambda-DCS forms."""

import logging
import os
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import msgspec

from scanner.data import registry
from scanner.data.examples import Example
from scanner.data.form_files import read_form_file
from scanner.data.form_sets import FormSet, read_form_set
from scanner.errors import DataError, LimitError
from scanner.funql.tree import Call, Form
from scanner.notations import NOTATIONS, Tree
from scanner.notations.lambda_calculus import CONNECTIVES
from scanner.notations.ontology import Ontology
from scanner.parsers.sequences.conditions import USAGE_FILE, usages_of, utterance_of
from scanner.parsers.sequences.forms import DOMAINS_FILE, PHRASEBOOK_FILE, FormModel, question_of
from scanner.text.phrasebook import Phrasebook
from scanner.training.request import Request
from scanner.training.sequences.batches import Pair, pairs_of
from scanner.training.sequences.trainee import train_decoder
from scanner.training.train import epochs_for
from scanner.transition.sequences.system import Setting, System, make_system


def train_on_forms(request: Request, data: str) -> FormModel:
    """Any `examples` are in a file like the data set's own, and are learned with it."""
    if request.kb is not None or request.supervision != "forms":
        raise DataError(
            f"{request.parser} learns {data} from its forms alone: leave out --kb and --supervision"
        )
    config, form_set = request.config, read_form_set(data)
    domain, sets = _domains(data, form_set, config.decoder.all_domains)
    refitted = config.training.refit > 0
    examples = {name: [*own.train, *(own.dev if refitted else ())] for name, own in sets.items()}
    if isinstance(request.examples, str | os.PathLike):
        examples[domain] += read_form_file(Path(request.examples), NOTATIONS[form_set.notation].read)
    elif request.examples is not None:
        raise DataError("give the examples as a file with a question, a tab and a form on each line")
    forms = [example.form for example in chain(*examples.values()) if example.form]
    ontology = _joined([own.ontology for own in sets.values()])
    setting = Setting(form_set.notation, config, None, forms, ontology=ontology)
    system = make_system(request.parser, setting)
    pairs = [
        pair for name, own in sets.items() for pair in _pairs(examples[name], own.phrasebook, name, system)
    ]
    held_out = [] if refitted else _pairs(form_set.dev, form_set.phrasebook, domain, system)
    if skipped := len(forms) - len(pairs):
        message = f"skipped {skipped} of {len(forms)} examples, whose forms {request.parser} cannot build"
        logging.getLogger("scanner").warning(message)
    epochs = [pairs] * epochs_for(len(pairs), config)
    files, record = train_decoder(system, setting, epochs, held_out, request.seed, request.progress)
    files[PHRASEBOOK_FILE] = msgspec.json.encode(form_set.phrasebook)
    files[USAGE_FILE] = usage_file(examples, sets)
    if domain:
        files[DOMAINS_FILE] = msgspec.json.encode({name: own.phrasebook for name, own in sets.items()})
        record["domain"] = domain
    record |= {"examples": len(forms), "skipped": skipped, "refitted": refitted}
    return FormModel(request.parser, files, record)


def usage_file(examples: Mapping[str, Sequence[Example]], sets: Mapping[str, FormSet]) -> bytes:
    """How the examples of each domain use their words."""
    pairs = {
        name: [
            (utterance_of(e.question, sets[name].phrasebook), e.form) for e in own if isinstance(e.form, Tree)
        ]
        for name, own in examples.items()
    }
    return msgspec.json.encode(usages_of(pairs, NOTATIONS[next(iter(sets.values())).notation]))


def ordered(form: Form) -> Form:
    """The form with its conjuncts in the order of their predicates, so that there is one order to learn."""
    if not (isinstance(form, Call) and form.args):
        return form
    args = list(map(ordered, form.args))
    if form.name in CONNECTIVES:
        args.sort(key=lambda argument: getattr(argument, "name", ""))
    return Call(form.name, tuple(args))


def _domains(data: str, form_set: FormSet, all_domains: bool) -> tuple[str, dict[str, FormSet]]:
    """The domain that is asked for, and all that are learned. Where there is only one, it has no name."""
    name, split = registry.name_and_split(data)
    domains = registry.listing(name).splits
    if not all_domains or len(domains) < 2:
        return "", {"": form_set}
    return split, {domain: read_form_set(f"{name}:{domain}") for domain in domains}


def _joined(ontologies: Sequence[Ontology]) -> Ontology:
    labels: dict[str, str] = {}
    signatures: dict[str, list[tuple[str, ...]]] = {}
    for ontology in ontologies:
        labels |= ontology.labels
        for name, listed in ontology.signatures.items():
            signatures.setdefault(name, []).extend(listed)
    return Ontology(labels, signatures)


def _pairs(examples: Sequence[Example], phrasebook: Phrasebook, domain: str, system: System) -> list[Pair]:
    questions = []
    for example in examples:
        try:
            questions.append(question_of(example.question, phrasebook, domain))
        except LimitError as problem:
            raise DataError(f"{example.origin}: {problem}") from None
    return list(filter(None, pairs_of(questions, (ordered(e.form) for e in examples if e.form), system)))
