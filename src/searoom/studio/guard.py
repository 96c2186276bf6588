"""Keep other web pages out. They can make a browser call this port, but not lie about who asks."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'; form-action 'self'"
# A saved page may be anyone's, so it gets an origin of its own, which the studio refuses.
SAVED_PAGE_POLICY = f"{POLICY}; sandbox allow-scripts"


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", POLICY)
                headers.update({"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"})
            await send(message)

        app = self._app
        if not self._is_ours(Headers(scope=scope)):
            refusal = PlainTextResponse("The studio answers only its own page.", 403)
            app = refusal if scope["type"] == "http" else WebSocketClose(1008)
        await app(scope, receive, send_with_policy)

    def _is_ours(self, headers: Headers) -> bool:
        host, own = headers.get("host"), f"http://{headers.get('host')}"
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_embedded &= headers.get("sec-fetch-mode") != "navigate"
        return host in self._hosts and headers.get("origin", own) == own and not is_embedded
