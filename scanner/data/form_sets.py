"""The data sets whose logical forms are not FunQL, as the sequence parsers read them."""

from typing import NamedTuple

from scanner.data import atis, overnight_forms, registry
from scanner.data.examples import Example
from scanner.errors import DataError
from scanner.notations.ontology import Ontology
from scanner.text.phrasebook import Phrasebook

NOTATION_OF = {"atis": "lambda", "overnight": "dcs"}
_READERS = {"atis": atis.read_lambda, "overnight": overnight_forms.read_domain}


class FormSet(NamedTuple):
    """An example's `form` is a tree of the notation. `train` does not include `dev`."""

    name: str
    notation: str
    train: list[Example]
    test: list[Example]
    dev: list[Example]
    phrasebook: Phrasebook
    ontology: Ontology


def read_form_set(spec: str) -> FormSet:
    name, split = registry.name_and_split(spec)
    if name not in NOTATION_OF:
        raise DataError(f"{name} has no lambda or lambda-DCS forms: {' and '.join(NOTATION_OF)} have")
    parts, phrasebook, ontology = _READERS[name](registry.folder_of(name), split)
    return FormSet(name, NOTATION_OF[name], *parts, phrasebook, ontology)
