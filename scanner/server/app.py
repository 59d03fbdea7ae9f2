"""The FastAPI application, and running it."""

import asyncio
import socket
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from scanner.errors import ScannerError
from scanner.server import bodies, routes
from scanner.server.build_routes import building
from scanner.server.builds import Builds
from scanner.server.guards import Guard, error_response
from scanner.server.limits import Refusal
from scanner.server.settings import Settings

STATIC = Path(__file__).parent / "static"
_GRACE_SECONDS = 2


def create_app(settings: Settings) -> FastAPI:
    """For any ASGI server, in one process. The models are loaded when its lifespan begins."""
    app = FastAPI(
        title="Scanner",
        summary="Ask a knowledge base questions in plain language.",
        version="1",
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        responses={"4XX": {"model": bodies.Failure, "description": "Refused, with the reason."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.settings, app.state.pool = settings, settings.pool()
    for router in (
        routes.asking,
        routes.workbench,
        *(() if settings.read_only else (routes.teaching, building)),
    ):
        app.include_router(router)
    for path, page in (("/", "index.html"), ("/docs", "docs.html")):
        app.add_route(path, lambda _, page=page: FileResponse(STATIC / page))  # type: ignore[misc]
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    for kind in (Refusal, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, token=settings.token)
    _describe(app, settings)
    return app


def serve(settings: Settings, port: int, ready: Callable[[str, list[dict[str, Any]]], None]) -> None:
    """Serve until interrupted. `ready` is given the URL and the models once requests are taken."""
    app = create_app(settings)
    is_six = ":" in settings.host
    try:
        family = socket.AF_INET6 if is_six else socket.AF_INET
        listener = socket.create_server((settings.host, port), family=family, backlog=2048)
    except OSError as problem:
        raise ScannerError(f"cannot listen on {settings.host}, port {port}: {problem.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    url = f"http://{f'[{settings.host}]' if is_six else settings.host}:{listener.getsockname()[1]}"
    config = uvicorn.Config(
        app, ws="none", log_level="warning", access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS
    )

    async def run() -> None:
        await app.state.pool.open()  # Here, a model that cannot be loaded is a one-line error.
        ready(url, app.state.pool.models)
        await uvicorn.Server(config).serve([listener])

    with listener, asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(run())


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    state = app.state
    if not state.pool.models:
        await state.pool.open()
    with tempfile.TemporaryDirectory(prefix="scanner-", ignore_cleanup_errors=True) as scratch:
        state.scratch = Path(scratch).resolve()
        state.builds = Builds(state.scratch, state.settings.seconds)
        try:
            yield
        finally:
            for build in state.builds:
                await build.close()
            await state.pool.close()


async def _refuse(request: Request, problem: Exception) -> Response:
    """Every refusal has one shape. None repeats the request back."""
    if isinstance(problem, RequestValidationError):
        faults = (
            f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg']}" for fault in problem.errors()[:4]
        )
        return error_response(422, "; ".join(faults))
    if isinstance(problem, HTTPException):
        return error_response(problem.status_code, problem.detail, dict(problem.headers or {}))
    return error_response(getattr(problem, "status", 400), str(problem))


def _describe(app: FastAPI, settings: Settings) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        description = generate()
        description["components"]["schemas"] |= bodies.RESPONSE_SCHEMAS
        if settings.token:
            description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            description["security"] = [{"token": []}]
        return description

    app.openapi = openapi  # type: ignore[method-assign]
