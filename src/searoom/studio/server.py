"""`searoom studio`: serve the app to this machine alone."""

import contextlib
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from pathlib import Path

import jinja2
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from searoom._numbers import whole_number
from searoom.errors import InputError
from searoom.studio import journal
from searoom.studio.connection import MAX_MESSAGE, Connection
from searoom.studio.drafts import is_run, open_draft
from searoom.studio.guard import SAVED_PAGE_POLICY, Guard
from searoom.studio.router import STOPPING_SECONDS, RequestRouter
from searoom.studio.workspace import Workspace
from searoom.viewer import modules

# The browser keeps unsaved work by port, so the studio comes back to the same one if it can.
USUAL_PORTS = range(8765, 8785)
_WEB = Path(__file__).with_name("web")


def serve(
    scenario: str | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    announce: Callable[[str], None] = print,
) -> None:
    """Serve the current folder until Ctrl-C. A `port` of 0 takes any that is free."""
    workspace = Workspace(Path.cwd(), scenario)
    if scenario is not None:
        open_draft(workspace, scenario)  # so that a fault in it is told at once
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        address = f"http://127.0.0.1:{port}/"
        router = RequestRouter(workspace)
        app = new_app(router, port)
        # Past this limit the socket is closed; below it, an oversized message gets an answer.
        limits = uvicorn.Config(
            app,
            log_level="warning",
            lifespan="off",
            ws_max_size=64 * MAX_MESSAGE,
            timeout_graceful_shutdown=STOPPING_SECONDS,
        )
        announce(f"The studio is at {address}  Ctrl-C stops it.")
        if browser:
            webbrowser.open(address)
        server = uvicorn.Server(limits)
        # uvicorn sends itself again the signal that stopped it, and may skip an app's own ending.
        with _stopping_gently(server), contextlib.closing(router):
            server.run([listener])


@contextlib.contextmanager
def _stopping_gently(server: uvicorn.Server) -> Iterator[None]:
    """Hold back a signal, even a second Ctrl-C, until the game has been saved."""
    caught: list[int] = []

    def stop(number: int, _frame: object) -> None:
        server.should_exit = True
        caught.append(number)

    is_main = threading.current_thread() is threading.main_thread()
    with contextlib.ExitStack() as stack:
        for name in ("SIGINT", "SIGTERM", "SIGHUP") if is_main else ():
            number = getattr(signal, name, None)  # Windows has no SIGHUP
            if number and signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, stop))
        yield
    for number in caught[:1]:
        signal.raise_signal(number)


def _listen(port: int | None) -> socket.socket:
    for number in USUAL_PORTS if port is None else [whole_number("port", port, 0, 65535)]:
        try:
            return socket.create_server(("127.0.0.1", number))
        except OSError as error:
            cause = f"port {number}: {error.strerror}".partition(" (")[0]
    raise InputError(f"{cause}. Choose another --port.")


def new_app(router: RequestRouter, port: int) -> ASGIApp:
    page = _page()

    async def connect(socket: WebSocket) -> None:
        await Connection(socket, router).serve()

    routes = [
        WebSocketRoute("/socket", connect),
        Route("/files/{name:path}", lambda request: _saved_page(router.workspace, request)),
        Route("/", lambda _: HTMLResponse(page)),
    ]
    return Guard(Starlette(routes=routes), port)


def _page() -> str:
    """It holds its styles and modules, since a request for each would double the time to load."""
    packed = modules.packed_modules("studio/main.js", {"studio": _WEB, "viewer": modules.WEB})
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader([_WEB, modules.WEB]))
    return templates.get_template("index.html").render(modules=packed)


def _saved_page(workspace: Workspace, request: Request) -> Response:
    """Serve only what runs and games have left."""
    with contextlib.suppress(InputError, OSError):
        path = workspace.path(request.path_params["name"])
        homes = [home for home in path.parents[:2] if home.is_relative_to(workspace.root)]
        is_ours = any(map(is_run, homes))
        if path.parent == workspace.root / journal.FOLDER:
            is_ours = path.suffix == ".html"  # from a journal, what fog hides can be worked out
        if is_ours and path.suffix in (".html", ".json", ".csv") and path.is_file():
            return FileResponse(path, headers={"Content-Security-Policy": SAVED_PAGE_POLICY})
    return PlainTextResponse("There is no such page.", 404)
