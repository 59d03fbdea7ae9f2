"""The routes of the browser builder."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from scanner.server import bodies
from scanner.server.builds import Build
from scanner.server.limits import Refusal

building = APIRouter(prefix="/builds", tags=["building"])


async def _build(build: str, request: Request) -> Build:
    return request.app.state.builds[build]


Named = Annotated[Build, Depends(_build)]
FileName = Annotated[str, Path(max_length=200, pattern=r'^[^./\\:*?"<>|\x00-\x1f][^/\\:*?"<>|\x00-\x1f]*$')]
Status = dict[str, Any]
_BYTES = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


@building.get("")
async def builds(request: Request) -> list[Status]:
    return [build.status() for build in request.app.state.builds]


@building.post("", status_code=201)
async def create(body: bodies.NewBuild, request: Request) -> Status:
    """Begin a build. Once it has a model, its `id` serves as `model` in other requests."""
    return request.app.state.builds.create(body.kind).status()


@building.get("/{build}")
async def status(build: Named) -> Status:
    """Its `state` is new, training (with `done` of `total` steps), ready, failed or cancelled."""
    return build.status()


@building.delete("/{build}", status_code=204)
async def delete(build: Named, request: Request) -> None:
    await request.app.state.builds.delete(build)


@building.put("/{build}/files/{name}", openapi_extra=_BYTES)
async def upload(build: Named, name: FileName, request: Request) -> Status:
    """Add or replace a data file, a word list or `domain.toml`. A zip or gzip file is unpacked."""
    await build.upload(name, request.stream())
    return build.status()


@building.delete("/{build}/files/{name}")
async def remove_file(build: Named, name: FileName) -> Status:
    build.remove(name)
    return build.status()


@building.put("/{build}/examples", openapi_extra=_BYTES)
async def upload_examples(build: Named, request: Request) -> Status:
    """Set the examples to train on."""
    await build.upload(None, request.stream())
    return build.status()


@building.delete("/{build}/examples")
async def remove_examples(build: Named) -> Status:
    build.remove(None)
    return build.status()


@building.post("/{build}/review")
async def review(build: Named) -> Response:
    """The `schema` that was guessed, and a `domain` file to correct and upload."""
    return Response(await build.review(), media_type="application/json")


@building.post("/{build}/train", status_code=202)
async def train(build: Named, body: bodies.Training, request: Request) -> Status:
    if any(other.state == "training" for other in request.app.state.builds):
        raise Refusal(409, "a build is already training: wait for it, or cancel it")
    build.train(dict(body))
    return build.status()


@building.post("/{build}/cancel")
async def cancel(build: Named) -> Status:
    await build.cancel()
    return build.status()


@building.get(
    "/{build}/model.zip", response_class=Response, responses={200: {"content": {"application/zip": {}}}}
)
async def download(build: Named) -> Response:
    """The model, its knowledge base and its lessons, for `--model` and `scanner.load`."""
    archive = await build.package()
    return FileResponse(archive, filename="model.zip", background=BackgroundTask(archive.unlink, True))
