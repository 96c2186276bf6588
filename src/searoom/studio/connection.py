"""One page's WebSocket. A request is `{id, do, with}`; an answer has a `result` or an `error`."""

import asyncio
import contextlib
import json
import traceback
from typing import Any

import pydantic
from starlette.websockets import WebSocket, WebSocketDisconnect

from searoom.errors import InputError, SearoomError
from searoom.studio.router import RequestRouter
from searoom.studio.workspace import ExistsError

# The largest sea is a quarter of this.
MAX_MESSAGE = 2**20
MAX_UNANSWERED = 32


class Request(pydantic.BaseModel):
    id: int
    do: str
    terms: dict[str, Any] = pydantic.Field(default={}, alias="with")


class Connection:
    def __init__(self, socket: WebSocket, router: RequestRouter) -> None:
        self._socket, self._router = socket, router
        self._unanswered: set[asyncio.Task[None]] = set()
        self._is_open = True

    async def serve(self) -> None:
        await self._socket.accept()
        try:
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                await self._take(message.get("text"))
        finally:
            self._is_open = False
            self._router.live_game.leave(self.send)

    async def send(self, message: dict[str, Any]) -> None:
        if self._is_open:
            text = json.dumps(message, default=vars, separators=(",", ":"), allow_nan=False)
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                await self._socket.send_text(text)

    async def _take(self, text: str | None) -> None:
        """Requests are answered side by side, so that a slow one holds up no order."""
        try:
            request = _read(text)
        except InputError as error:
            return await self.send({"id": None, "error": str(error)})
        if len(self._unanswered) >= MAX_UNANSWERED:
            return await self.send({"id": request.id, "error": "The studio is busy. Try again."})
        task = asyncio.create_task(self._answer(request))
        self._unanswered.add(task)
        return task.add_done_callback(self._unanswered.discard)

    async def _answer(self, request: Request) -> None:
        try:
            return await self.send({"id": request.id, "result": await self._carry_out(request)})
        except pydantic.ValidationError as error:
            answer: dict[str, Any] = {"error": _first_fault(error)}
        except SearoomError as error:
            answer = {"error": str(error), "exists": isinstance(error, ExistsError)}
        except Exception as error:
            traceback.print_exc()
            answer = {"error": f"The studio failed at that: {error!r:.200}"}
        return await self.send({"id": request.id, **answer})

    async def _carry_out(self, request: Request) -> Any:
        if request.do in self._router.moves:
            return await self._router.moves[request.do](self.send, **request.terms)
        if request.do in self._router.chores:
            return await asyncio.to_thread(lambda: self._router.chores[request.do](**request.terms))
        raise InputError(f"{request.do!r:.40} is not something that the studio does.")


def _read(text: str | None) -> Request:
    if text is None or len(text) > MAX_MESSAGE:
        raise InputError(f"A message should be text of up to {MAX_MESSAGE:,} characters.")
    try:
        return Request.model_validate_json(text)
    except pydantic.ValidationError as error:
        raise InputError(_first_fault(error)) from None


def _first_fault(error: pydantic.ValidationError) -> str:
    fault = error.errors(include_url=False)[0]
    return f"Malformed message: {'.'.join(map(str, fault['loc'])):.80}: {fault['msg']}."
