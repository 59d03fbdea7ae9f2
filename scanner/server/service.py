"""The jobs that a worker does with the served models. Each is a call or two of the Python API."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scanner import api
from scanner.archives import pack
from scanner.errors import DataError, LimitError
from scanner.evaluation.report import Prediction
from scanner.graphs.mrp import json_text
from scanner.kb.denotation import QueryResult
from scanner.kb.overview import overview
from scanner.parsers.answer import Answer, Parse
from scanner.parsers.model import Model
from scanner.parsers.structure import StructureModel
from scanner.parsers.word_lists import WordListModel
from scanner.server import explanation
from scanner.server.limits import MAX_SHOWN_ROWS
from scanner.server.opening import has_kb, open_models
from scanner.server.suggestions import suggest
from scanner.teaching import Teacher

Json = dict[str, Any]


class Service:
    """A job's `model` names one of the served models. Without it, a question goes to the classifier."""

    def __init__(self, models: Sequence[str], kb: Sequence[str], lessons: str | None = None) -> None:
        self._models, self._router = open_models(models, kb, lessons)
        for model in self._models.values():
            # A strange word has the word vectors loaded, or downloaded, now and not within a time limit.
            model.parse("which ones are splendid")

    def models(self) -> list[Json]:
        return [
            {
                "name": name,
                "parser": model.parser.name,
                "has_kb": has_kb(model),
                "routed": self._router is not None,
                "notes": model.kb.notes,
            }
            for name, model in self._models.items()
        ]

    def ask(self, question: str, model: str | None) -> Answer | Json:
        return self.batch([question], model)[0]

    def batch(self, questions: list[str], model: str | None) -> Sequence[Answer | Json]:
        if model is not None or self._router is None:
            return self._model(model).ask_many(questions)
        answers = []
        for routed in self._router.ask_many(questions):
            fields = routed.to_dict()
            blank = Answer(question=routed.question, status=routed.status).to_dict()
            answers.append(blank | (fields.pop("result") or {}) | fields)
        return answers

    def parse(self, text: str, model: str | None) -> Parse:
        if model is None and self._router is not None:
            routed = self._router.ask(text)
            if (model := routed.domain) not in self._models:
                message = routed.message or f"the domain {model} has no parser"
                return Parse(text=text, status="not_understood", message=message)
        return self._model(model).parse(text)

    def query(self, funql: str, to: str | None, model: str | None) -> QueryResult | Json:
        kb = self._model(model).kb
        if to is None:
            return kb.query(funql)
        return {"funql": funql, "status": "translated", "answer": [], to: kb.translate(funql, to)}

    def csv(self, funql: str, model: str | None) -> bytes:
        return explanation.to_csv(self._model(model).kb.query(funql))

    def schema(self, model: str | None) -> Json:
        return overview(self._model(model).kb)

    def suggestions(self, model: str | None) -> list[str]:
        if model is None and len(self._models) != 1:
            return [question for each in self._models.values() for question in suggest(each)[:2]]
        return suggest(self._model(model))

    def brief(self, question: str, model: str | None) -> Json:
        """Ask's object, with the first rows of the answer and the `total` of them.

        A model that gives a structure adds parse's fields. If it has no facts, there is only the parse.
        """
        parsed: Json = {}
        if model is not None or self._router is None:
            chosen = self._model(model)
            if isinstance(chosen, StructureModel):
                parsed = chosen.parse(question).to_dict()
                if isinstance(chosen, WordListModel) or not chosen.has_facts:
                    return Answer(question=question, status="error").to_dict() | parsed | {"total": 0}
        answer = self.ask(question, model)
        fields = answer.to_dict() if isinstance(answer, Answer) else answer
        fields = parsed | fields
        first = {name: fields[name][:MAX_SHOWN_ROWS] for name in ("answer", "ids")}
        return fields | first | {"total": len(fields["answer"])}

    def explain(self, question: str, model: str | None) -> Json:
        fields = self.brief(question, model)
        if fields["graph"]:
            fields |= explanation.explain_graph(fields["graph"])
        if fields["funql"] is not None and fields["status"] != "error":
            fields |= explanation.explain(fields, self._model(fields.get("domain") or model).kb)
        if fields.get("mongodb"):
            fields.setdefault("exports", {})["mongodb"] = {"text": json_text(fields["mongodb"])}
        return fields

    def teach(self, kind: str, text: str, meaning: str, model: str | None) -> Json:
        if not has_kb(chosen := self._model(model)):
            raise DataError(f"this {chosen.parser.name} model has no knowledge base, so it takes no lessons")
        teacher = Teacher(chosen)
        taught = teacher.word(text, meaning) if kind == "word" else teacher.form(text, meaning)
        return {"status": "taught", **taught.lesson.to_dict(), "reading": taught.reading}

    def lessons(self, model: str | None) -> list[dict[str, str]]:
        return [lesson.to_dict() for lesson in Teacher(self._model(model)).lessons()]

    def forget(self, text: str, model: str | None) -> list[dict[str, str]]:
        return [lesson.to_dict() for lesson in Teacher(self._model(model)).forget(text)]

    def evaluate(self, examples: str, scratch: str, model: str | None) -> Json:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            (file := Path(folder) / "examples").write_bytes(examples.encode())
            try:
                report = api.evaluate(self._model(model), examples=file)
            except (DataError, LimitError) as problem:
                raise DataError(str(problem).replace(str(file), "the examples file")) from None
        errors = [
            e if isinstance(e, Prediction) else {"question": e.question, "expected": e.expected, "got": e.got}
            for e in report.errors
        ]
        return {"scores": report.scores, "errors": errors}

    def package(self, archive: str) -> None:
        """Zip the model, with what has been taught to it."""
        with tempfile.TemporaryDirectory(dir=Path(archive).parent) as folder:
            self._model(None).save(folder)
            pack(Path(folder), Path(archive))

    def _model(self, name: str | None) -> Model:
        if name is None and len(self._models) == 1:
            return next(iter(self._models.values()))
        if name is None or name not in self._models:
            raise DataError(f"give `model` as one of: {', '.join(self._models)}")
        return self._models[name]
