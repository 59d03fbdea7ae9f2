"""The routes that put a served model to work. Each hands a job to a worker, and its JSON to the client."""

from typing import Any

from fastapi import APIRouter, Request, Response

from scanner.parsers.answer import Answer, Parse
from scanner.server import bodies
from scanner.server.bodies import gives
from scanner.server.limits import BULK

asking, workbench, teaching = (APIRouter(tags=[tag]) for tag in ("asking", "workbench", "teaching"))


async def _run(request: Request, job: str, arguments: dict[str, Any], times: float = 1) -> Response:
    state, model = request.app.state, arguments["model"]
    if model in state.builds:
        pool, arguments["model"] = state.builds[model].served(), None
    else:
        pool = state.pool
    return Response(await pool.run(job, arguments, times), media_type="application/json")


@asking.post("/ask", responses=gives(Answer))
async def ask(body: bodies.Question, request: Request) -> Response:
    """Parse, ground and execute a question. With several models, the answer also has its `domain`."""
    return await _run(request, "ask", dict(body))


@asking.post("/batch", responses=gives(Answer, many=True))
async def batch(body: bodies.Questions, request: Request) -> Response:
    """An answer for each question, in order."""
    return await _run(request, "batch", dict(body), BULK)


@asking.post("/parse", responses=gives(Parse))
async def parse(body: bodies.Wording, request: Request) -> Response:
    """A text's structure: its form, not executed, or its segments and frame, or its graph."""
    return await _run(request, "parse", dict(body))


@asking.post("/query")
async def query(body: bodies.Query, request: Request) -> Response:
    """Execute a FunQL form, or translate it."""
    return await _run(request, "query", dict(body))


@asking.get("/schema")
async def schema(request: Request, model: str | None = None) -> Response:
    """The classes and properties, as `scanner inspect --json` gives them."""
    return await _run(request, "schema", {"model": model})


@asking.get("/models")
async def models(request: Request) -> dict[str, Any]:
    """The served models, and whether they can be taught and others built."""
    state = request.app.state
    return {
        "models": [{key: model[key] for key in model if key != "notes"} for model in state.pool.models],
        "read_only": state.settings.read_only,
        "time_limit": state.settings.seconds,
    }


@asking.get("/health")
async def health() -> dict[str, str]:
    """It answers once the models are loaded, and needs no token."""
    return {"status": "ok"}


@workbench.post("/explain", responses=gives(Answer))
async def explain(body: bodies.Question, request: Request) -> Response:
    """An answer's first rows and their `total`, with `svg`, `graph_svg`, `actions` and `exports`."""
    return await _run(request, "explain", dict(body))


@workbench.post("/csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def csv(body: bodies.Form, request: Request) -> Response:
    """A form's whole answer, for a spreadsheet."""
    content = (await _run(request, "csv", dict(body))).body
    return Response(content, 200, {"Content-Disposition": 'attachment; filename="answer.csv"'}, "text/csv")


@workbench.get("/suggestions")
async def suggestions(request: Request, model: str | None = None) -> Response:
    """Example questions, made from the schema."""
    return await _run(request, "suggestions", {"model": model})


@workbench.post("/evaluate")
async def evaluate(body: bodies.Examples, request: Request) -> Response:
    """The `scores` on some examples, and the `errors`."""
    return await _run(request, "evaluate", dict(body, scratch=str(request.app.state.scratch)), BULK)


@workbench.get("/lessons")
async def lessons(request: Request, model: str | None = None) -> Response:
    """What has been taught."""
    return await _run(request, "lessons", {"model": model})


@teaching.post("/teach")
async def teach(body: bodies.WordLesson | bodies.QuestionLesson, request: Request) -> Response:
    """Teach a word, or a question's form. It holds from the next question."""
    if isinstance(body, bodies.WordLesson):
        lesson = {"kind": "word", "text": body.word, "meaning": body.means}
    else:
        lesson = {"kind": "question", "text": body.question, "meaning": body.funql}
    return await _run(request, "teach", {**lesson, "model": body.model})


@teaching.post("/forget")
async def forget(body: bodies.Wording, request: Request) -> Response:
    """Remove the lessons about a word or a question."""
    return await _run(request, "forget", dict(body))
