"""The Flask application: its routes, the guards before them, and its errors."""

import hmac
from collections.abc import Callable
from pathlib import Path
from threading import Semaphore
from traceback import format_exception
from typing import Any

from flask import Flask, Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import (
    HTTPException,
    InternalServerError,
    RequestEntityTooLarge,
    TooManyRequests,
    Unauthorized,
    UnsupportedMediaType,
)

from slicedrift.commands.story.service.request_bodies import openapi_document, read_body
from slicedrift.commands.story.service.serve_settings import ServeSettings
from slicedrift.commands.story.service.story_service import StoryService
from slicedrift.core.environment import without_keys
from slicedrift.core.errors import UsageError
from slicedrift.core.jsonio import dump_json
from slicedrift.core.text import count
from slicedrift.toolchain.machine_paths import without_machine_paths

JSON = "application/json"
_RETRY_SECONDS = 10


def error_body(name: str, cause: str) -> bytes:
    return dump_json({"error": name, "cause": without_keys(cause)})


class Routes:
    """The service over HTTP. `application` is what a WSGI server runs."""

    def __init__(self, service: StoryService, settings: ServeSettings, root: Path, log: Callable[[str], None]) -> None:
        self._settings = settings
        self._root = root
        self._log = log
        self._free_places = Semaphore(settings.max_running)

        app = self.application = Flask(__name__, static_folder=None)
        app.url_map.merge_slashes = False  # Flask would redirect, with a page of HTML
        app.before_request(self._require_token)
        app.after_request(self._logged)
        app.register_error_handler(Exception, self._error_response)
        app.get("/openapi.json", endpoint="openapi")(lambda: _json_response(openapi_document()))
        app.post("/gherkin", endpoint="gherkin")(lambda: self._answer(service.gherkin, "Story"))
        app.post("/script", endpoint="script")(lambda: self._answer(service.script, "ScriptRequest"))

    def _require_token(self) -> None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        challenge = WWWAuthenticate("bearer")
        if scheme.lower() != "bearer":
            raise Unauthorized("send the header `Authorization: Bearer TOKEN`", www_authenticate=challenge)
        if not hmac.compare_digest(token.strip().encode(), self._settings.token.encode()):
            raise Unauthorized("the token is wrong", www_authenticate=challenge)

    def _answer(self, step: Callable[[Any], object], schema_name: str) -> Response:
        most_bytes = self._settings.max_request_bytes
        if (request.content_length or 0) > most_bytes:  # waitress gives a chunked body its length too
            raise RequestEntityTooLarge(f"the body is larger than max-request-bytes, which is {most_bytes:,}")
        if request.mimetype != JSON:
            raise UnsupportedMediaType(f"send the header `Content-Type: {JSON}`")
        body = read_body(request.get_data(), schema_name)
        if not self._free_places.acquire(blocking=False):
            most_running = count(self._settings.max_running, "request")
            raise TooManyRequests(f"the service is busy: it runs {most_running} at once", retry_after=_RETRY_SECONDS)
        try:
            return _json_response(step(body))
        finally:
            self._free_places.release()

    def _error_response(self, error: Exception) -> Response:
        refusal = self._as_http_error(error)
        cause = without_machine_paths(refusal.description or "", self._root)
        return Response(error_body(refusal.name, cause), refusal.code, refusal.get_headers(), content_type=JSON)

    def _as_http_error(self, error: Exception) -> HTTPException:
        if isinstance(error, HTTPException):
            return error
        if isinstance(error, UsageError):  # not of the request, whose faults are HTTP errors by now
            return InternalServerError(str(error))
        for line in "".join(format_exception(error)).splitlines():
            self._log(line)
        return InternalServerError(f"unexpected {type(error).__name__}: the service's log has the traceback")

    def _logged(self, response: Response) -> Response:
        line = f"{request.remote_addr} {request.method} {request.path} {response.status_code}"
        if response.status_code >= 400:
            line += f": {response.get_json()['cause']}"
        self._log(line)
        return response


def _json_response(document: object) -> Response:
    return Response(dump_json(document), content_type=JSON)
