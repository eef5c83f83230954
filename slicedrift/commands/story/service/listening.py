"""Running the service under waitress."""

from collections.abc import Callable
from typing import Any

from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer
from waitress.task import ErrorTask

from slicedrift.commands.story.service.routes import JSON, Routes, error_body
from slicedrift.commands.story.service.serve_settings import read_serve_settings
from slicedrift.commands.story.service.story_service import StoryService
from slicedrift.core.errors import UsageError
from slicedrift.project.opening import Project

_THREADS_FOR_REFUSALS = 2
"""Beside those of the running requests, so that one request too many is told at once."""
_OVERSIZE_FACTOR = 10
"""A body up to this many times the limit is read before it is refused. A caller that is cut off may miss the answer."""


class _JsonErrorTask(ErrorTask):
    """Waitress's own refusal, as of a malformed request, in the form of the service's errors."""

    def execute(self) -> None:
        request: Any = self.request  # waitress's type stubs are wrong about it
        error = request.error
        body = error_body(error.reason, error.body)
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", JSON)]
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _JsonErrorChannel(HTTPChannel):
    """A connection on which waitress refuses in JSON."""

    error_task_class = _JsonErrorTask


def serve(open_project: Callable[[], Project], host: str, port: int, log: Callable[[str], None]) -> None:
    """Returns after Ctrl-C. Raises UsageError, before it listens, where anything is set up wrongly."""
    project = open_project()
    settings = read_serve_settings(project.settings.serve)
    service = StoryService(open_project, settings.page_origins, log)
    routes = Routes(service, settings, project.root, log)
    try:
        server = TcpWSGIServer(
            routes.application,
            host=host,
            port=port,
            threads=settings.max_running + _THREADS_FOR_REFUSALS,
            max_request_body_size=settings.max_request_bytes * _OVERSIZE_FACTOR,
            ident="slicedrift",
        )
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot listen on port {port} of '{host}': {error}") from None
    server.channel_class = _JsonErrorChannel
    address, bound_port = server.getsockname()
    if ":" in address:
        address = f"[{address}]"
    log(f"Listening on http://{address}:{bound_port}")
    server.run()
