"""Lets in only the page that this launch opened."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN_HEADER = "x-rulerun-token"

_HEADERS = {
    # The editor writes its own style sheet and icons into the page, hence the two exceptions.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class AccessControl:
    """Checks Host against DNS rebinding, Origin against other sites, and the launch's token."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        suffix = "" if port == 80 else f":{port}"
        self._hosts = (f"127.0.0.1{suffix}", f"localhost{suffix}")
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return
        objection = self._objection(Request(scope))
        answer = PlainTextResponse(objection, 403) if objection else self._app
        await answer(scope, receive, send_with_headers)

    def _objection(self, request: Request) -> str | None:
        host = request.headers.get("host")
        if host not in self._hosts:
            return f"The studio answers only at {self._hosts[0]}."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only its own page."
        # A module cannot be imported with a token, and these files are the same for everyone.
        if request.scope["path"].startswith(("/page/", "/table/page/", "/vendor/")):
            return None
        token = request.headers.get(TOKEN_HEADER) or request.query_params.get("token", "")
        if not secrets.compare_digest(token.encode(errors="replace"), self._token):
            return "Open the address that `rulerun studio` printed: each launch has its own token."
        return None
