"""`story serve` in a process of its own, and requests to it."""

import json
import re
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

from tests.tools.processes import wait_until

TOKEN = "made-up-token-0123456789"
# Whatever a test sends, the service looks up and reaches only the servers that the test has started.
_ONLY_OWN_SERVERS = """
import sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host, port = arguments[1][:2] if event == "socket.connect" else arguments[:2]
        if host != "127.0.0.1" or int(port) not in {ports}:
            print("STRAYED", arguments, file=sys.stderr)
            raise PermissionError("no server of the test")
sys.addaudithook(guard)
"""


class Answered(NamedTuple):
    """What the service answered."""

    status: int
    body: dict
    headers: object


class Service:
    """A service that has been started, and that logs into a file."""

    def __init__(self, process, log_file):
        self.process, self._log_file = process, log_file
        wait_until(lambda: "\n" in self.log or process.poll() is not None)
        listening = re.match(r"Listening on (http://127\.0\.0\.1:(\d+))\n", self.log)
        assert listening, self.log
        self.url, self.port = listening[1], int(listening[2])

    @property
    def log(self):
        return self._log_file.read_text(encoding="utf-8")

    def ask(self, path, body=None, method="POST", **headers):
        """A dict is sent as JSON. A header that is None is left out."""
        usual = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        sent = {name: value for name, value in (usual | headers).items() if value is not None}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, sent)
            response = connection.getresponse()
            assert response.headers.get_all("content-type") == ["application/json"]
            return Answered(response.status, json.loads(response.read()), response.headers)


@contextmanager
def story_service(project, servers, prelude="", **variables):
    """`servers` are the URLs that it may reach."""
    guard = _ONLY_OWN_SERVERS.format(ports=[0, *(int(url.rpartition(":")[2]) for url in servers)])
    log_file = project.root.with_name("service.log")
    options = {"prelude": guard + prelude, "env": {"SLICEDRIFT_SERVE_TOKEN": TOKEN, **variables}}
    with log_file.open("wb") as log, project.start("story", "serve", "--port", "0", stderr=log, **options) as process:
        try:
            service = Service(process, log_file)
            yield service
        finally:
            process.kill()
    assert "STRAYED" not in service.log
