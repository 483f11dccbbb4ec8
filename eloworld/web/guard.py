"""The checks that every request passes before any route sees it, and the headers on the way out."""

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eloworld.option_names import as_field, as_parameter, naming_options
from eloworld.web.access import Access
from eloworld.web.limits import Limits
from eloworld.web.problems import problem

UPLOADS = ("/api/imports", "/api/imports/preview")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",  # the app's files are checked anew after an upgrade
}


class RequestGuard:
    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app, self._access, self._limits = app, access, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        request = Request(scope, receive)
        answer = self._refusal(request) or await self._body(request)
        if isinstance(answer, Response):
            return await answer(scope, receive, send_with_headers)
        unread: list[Message] = [{"type": "http.request", "body": answer}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        is_from_app = request.headers.get("x-eloworld-front") == "app"
        with naming_options(as_field if is_from_app else as_parameter):
            return await self._app(scope, receive_again, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._access.accepts_host(host):
            return problem(403, f"the host name '{host}' is not allowed; see --allow-host")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return problem(403, f"requests from the origin '{origin}' are refused")
        # The app's own files hold no data, and the page must load before it can ask for the token.
        if not request.scope["path"].startswith("/api"):
            return None
        if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return problem(403, "cross-origin requests are refused")
        if not self._access.accepts_token(headers.get("authorization", "")):
            detail = "this service needs its token, as the header Authorization: Bearer TOKEN"
            return problem(401, detail, {"WWW-Authenticate": "Bearer"})
        return None

    async def _body(self, request: Request) -> bytes | Response:
        is_file = request.scope["path"] in UPLOADS
        most = self._limits.upload_bytes if is_file else self._limits.body_bytes
        what = "file" if is_file else "body"
        too_large = problem(413, f"the {what} is over the limit of {most:,} bytes")
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and float(declared) > most:
            return too_large
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    return too_large
        except ClientDisconnect:
            return problem(400, "the request body is incomplete")
        return bytes(body)
