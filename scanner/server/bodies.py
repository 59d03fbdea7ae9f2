"""The bodies of requests, and the OpenAPI schemas of responses. No field takes a path or a URL."""

from typing import Annotated, Any, Literal

import msgspec
from pydantic import BaseModel, ConfigDict, Field

from scanner.config import TrainingConfig
from scanner.export.formats import FORMATS
from scanner.kb.denotation import QueryResult
from scanner.parsers.answer import Answer, Parse
from scanner.server.limits import MAX_BATCH, MAX_BODY, MAX_TEXT

Text = Annotated[str, Field(max_length=MAX_TEXT)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class ForModel(Body):
    model: Text | None = Field(
        None, description="A name from GET /models. It may be left out if there is one, and for a question."
    )


class Question(ForModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"question": "What is the capital of Peru?"}]})
    question: Text


class Questions(ForModel):
    questions: list[Text] = Field(max_length=MAX_BATCH)


class Wording(ForModel):
    text: Text


class Form(ForModel):
    funql: Text


class Query(Form):
    to: Text | None = Field(None, description=f"Translate, and do not execute: {', '.join(FORMATS)}.")


class WordLesson(ForModel):
    word: Text
    means: Text = Field(description="A class, a property, a name, other words, or FunQL.")


class QuestionLesson(Form):
    question: Text


class Examples(ForModel):
    examples: str = Field(max_length=MAX_BODY, description="The text of a JSON Lines, CSV or TSV file.")


class NewBuild(Body):
    kind: Literal["kb", "lists"] = Field("kb", description="A knowledge base, or typed word lists.")


class Training(Body):
    parser: Literal["scanner", "grammar"] = "scanner"
    synthesised: int = Field(TrainingConfig().synthesised, ge=100, le=200_000)
    epochs: int = Field(0, ge=0, le=200, description="0 leaves it to Scanner.")


class Failure(BaseModel):
    status: Literal["error"]
    message: str


_, RESPONSE_SCHEMAS = msgspec.json.schema_components(
    [Answer, Parse, QueryResult], ref_template="#/components/schemas/{name}"
)


def gives(schema: type[msgspec.Struct], many: bool = False) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`. Its JSON comes from a worker as bytes, so FastAPI cannot work them out."""
    one = {"$ref": f"#/components/schemas/{schema.__name__}"}
    return {
        200: {"content": {"application/json": {"schema": {"type": "array", "items": one} if many else one}}}
    }
