"""Trains a decoder that writes a data set's lambda or lambda-DCS forms."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from scanner.data import registry
from scanner.data.examples import Example
from scanner.data.form_files import read_form_file
from scanner.data.form_sets import read_form_set
from scanner.errors import DataError, LimitError
from scanner.funql.tree import Call, Form
from scanner.notations import NOTATIONS
from scanner.notations.lambda_calculus import CONNECTIVES
from scanner.parsers.sequences.forms import PHRASEBOOK_FILE, FormModel, question_of
from scanner.text.phrasebook import Phrasebook
from scanner.training.request import Request
from scanner.training.sequences.batches import Pair, pairs_of
from scanner.training.sequences.trainee import epochs_for, train_decoder
from scanner.transition.sequences.system import Setting, System, make_system


def train_on_forms(request: Request, data: str) -> FormModel:
    """Any `examples` are in a file like the data set's own, and are learned with it."""
    if request.kb is not None or request.supervision != "forms":
        raise DataError(
            f"{request.parser} learns {data} from its forms alone: leave out --kb and --supervision"
        )
    config, form_set = request.config, read_form_set(data)
    refitted = config.training.refit > 0
    examples, dev = ([*form_set.train, *form_set.dev], []) if refitted else ([*form_set.train], form_set.dev)
    if isinstance(request.examples, str | os.PathLike):
        examples += read_form_file(Path(request.examples), NOTATIONS[form_set.notation].read)
    elif request.examples is not None:
        raise DataError("give the examples as a file with a question, a tab and a form on each line")
    forms = [example.form for example in examples if example.form]
    folder = registry.folder_of(form_set.name)
    setting = Setting(form_set.notation, config, None, forms, folder, data, ontology=form_set.ontology)
    system = make_system(request.parser, setting)
    pairs, held_out = (_pairs(part, form_set.phrasebook, system) for part in (examples, dev))
    if skipped := len(examples) - len(pairs):
        message = f"skipped {skipped} of {len(examples)} examples, whose forms {request.parser} cannot build"
        logging.getLogger("scanner").warning(message)
    epochs = [pairs] * epochs_for(len(pairs), config)
    files, record = train_decoder(system, setting, epochs, held_out, request.seed, request.progress)
    files[PHRASEBOOK_FILE] = msgspec.json.encode(form_set.phrasebook)
    record |= {"examples": len(examples), "skipped": skipped, "refitted": refitted}
    return FormModel(request.parser, files, record)


def ordered(form: Form) -> Form:
    """The form with its conjuncts in the order of their predicates, so that there is one order to learn."""
    if not (isinstance(form, Call) and form.args):
        return form
    args = list(map(ordered, form.args))
    if form.name in CONNECTIVES:
        args.sort(key=lambda argument: getattr(argument, "name", ""))
    return Call(form.name, tuple(args))


def _pairs(examples: Sequence[Example], phrasebook: Phrasebook, system: System) -> list[Pair]:
    questions = []
    for example in examples:
        try:
            questions.append(question_of(example.question, phrasebook))
        except LimitError as problem:
            raise DataError(f"{example.origin}: {problem}") from None
    return list(filter(None, pairs_of(questions, (ordered(e.form) for e in examples if e.form), system)))
