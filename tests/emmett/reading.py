"""Reads test files that exist only in memory, and puts what was read into one line."""

from slicedrift.core.errors import BrokenFile
from slicedrift.core.steps import Kind
from slicedrift.core.values import show
from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.languages.typescript.source_files import SourceFiles

# One line, so that a sample's own lines keep their numbers.
PRELUDE = (
    "import { DeciderSpecification, WorkflowSpecification, InMemoryProjectionSpec } from '@event-driven-io/emmett'; "
    "import assert from 'node:assert'; import { decide, evolve, initialState, Tabs } from './tab'; "
    "const given = DeciderSpecification.for({ decide, evolve, initialState }); "
    "const view = InMemoryProjectionSpec.for({ projection: Tabs }); "
    "const opened = { type: 'Opened', data: {} }, close = { type: 'Close', data: {} }, closed = { type: 'Closed', data: {} }; "
    "const chain = () => given([opened]).when(close).then([closed]); "
)


class MemoryFiles:
    def __init__(self, texts):
        self._texts = texts

    def read(self, path, limit):
        if path not in self._texts:
            raise BrokenFile("it cannot be opened")
        text = self._texts[path]
        return text if isinstance(text, bytes) else text.encode()

    def is_file(self, path):
        return path in self._texts

    def is_link(self, path):
        return False

    def list(self, folder, follow_links=False):
        return [], []


def read_file(source, others=None, path="tab.test.ts"):
    return read_test_file(SourceFiles(MemoryFiles({path: source, **(others or {})})), path)


def read(body, others=None):
    file = read_file(PRELUDE + body, others)
    assert file.broken is None, file.broken.traceback or file.broken.cause
    return file.scenarios


def read_test(body, top="", others=None):
    """The one scenario of a test with this body."""
    (scenario,) = read(f"{top}\nit('spec: a', async (t) => {{ {body} }});", others)
    return scenario


def value_of(code, top="", others=None):
    """What an expression gives, with `?` for what is unknown. Statements may go before it, up to a `=>>`."""
    before, _, expression = code.rpartition("=>>")
    scenario = read_test(
        f"{before}; given([]).when({{ type: 'Close', data: {{ v: {expression} }} }}).then([]);", top, others
    )
    assert scenario.problem is None, scenario.problem
    data = scenario.when[0].data
    return show(data["v"]) if "v" in data else "undefined"


def outline(steps):
    return ", ".join(map(_shown, steps))


def _shown(step):
    if step.kind is Kind.ERROR:
        return f"!{step.name}"
    if step.kind is Kind.READMODEL:
        return " ".join(map(show, step.rows)) or {True: "no rows", False: "some rows", None: "unsaid"}[step.empty]
    return step.name + (show(step.data) if step.data else "")


def line(scenario):
    return " | ".join(outline(part) for part in (scenario.given, scenario.when, scenario.then)).strip()
