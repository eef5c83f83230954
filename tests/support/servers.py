"""Scripted servers on loopback: a model's endpoint, and any web site."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-0123456789abcdef"


class Answer(NamedTuple):
    """What a server answers. A body that is no string is sent as JSON."""

    body: object = ""
    status: int = 200
    headers: tuple = ()
    delay: float = 0


class Seen(NamedTuple):
    """A request that a server got."""

    path: str
    headers: object
    body: bytes
    time: float


@contextmanager
def serving(answer_to):
    """Gives the server's URL, and the list that its requests go into."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            length = int(self.headers["content-length"] or 0)
            request = Seen(self.path, self.headers, self.rfile.read(length), time.monotonic())
            requests.append(request)
            answer = answer_to(request)
            time.sleep(answer.delay)
            with suppress(OSError):  # the client may have given up
                self.send(answer)

        def send(self, answer):
            if isinstance(answer.body, str):
                content, kind = answer.body.encode(), "text/html; charset=utf-8"
            else:
                content, kind = json.dumps(answer.body).encode(), "application/json"
            self.send_response(answer.status)
            for name, value in (("content-type", kind), ("content-length", len(content)), *answer.headers):
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Answer({"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 200}})


class Endpoint:
    """Gives its replies in order, and then the last one again. A reply may be a function of the prompt."""

    def __init__(self):
        self.replies, self.requests, self.url = [], [], ""

    def says(self, *replies):
        self.replies = list(replies)

    def answer_to(self, request):
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(self.prompts[-1]) if callable(reply) else reply
        return reply if isinstance(reply, Answer) else completion(reply)

    @property
    def prompts(self):
        return [json.loads(request.body)["messages"][-1]["content"] for request in self.requests]


class Site(dict):
    """Its answers, by path."""

    url, requests = "", ()

    def answer_to(self, request):
        answer = self.get(request.path.partition("?")[0], Answer("", 404))
        return answer if isinstance(answer, Answer) else Answer(answer)
