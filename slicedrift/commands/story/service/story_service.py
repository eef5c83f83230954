"""The two steps, each from a request's body to its answer. A request is one run, with its own cost and budget."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Lock
from typing import Any

from werkzeug.exceptions import BadGateway, Forbidden, ServiceUnavailable, UnprocessableEntity

from slicedrift.codegen.confidence import ScoredTest
from slicedrift.commands.story.feature_file import feature_for
from slicedrift.commands.story.jira import IssueNotRead, from_jira, jira_address
from slicedrift.commands.story.pages import Page, from_html, from_url
from slicedrift.commands.story.saving import StoryEnding
from slicedrift.commands.story.script import BROWSER_FRAMEWORKS, ScriptTask
from slicedrift.commands.story.script_file import scenarios_of, script_for
from slicedrift.commands.story.stories import Story, own_gherkin
from slicedrift.commands.story.web import LeadsOutside, NotFetched
from slicedrift.core.errors import UsageError
from slicedrift.llm.drafting import Drafter
from slicedrift.project.opening import Project
from slicedrift.toolchain.scratch import SCRATCH

_CHECKED_AS = f"{SCRATCH}/story.ts"
"""A script is type-checked in the project, beside its packages. No test runner looks in this folder."""


class StoryService:
    """Answers requests from several threads. What it cannot answer, it raises as an HTTP error.

    The project is opened for each request, so that the design is that of the moment. The settings stay those of the
    start. Raises UsageError where the model or Jira is set up wrongly.
    """

    def __init__(
        self, open_project: Callable[[], Project], page_origins: tuple[str, ...], log: Callable[[str], None]
    ) -> None:
        self._open_project = open_project
        self._page_origins = page_origins
        self._log = log
        project = open_project()
        self._settings = project.settings
        self._jira = jira_address(project.settings.story)
        Drafter(project, "the service")  # so that a fault in its set-up stops the start, and not each request
        self._turn: AbstractContextManager[object] = nullcontext()
        if "month-budget" in project.settings.llm:
            # A call is counted when it ends. Two at once could each find room in the budget, and pass it together.
            self._turn = Lock()

    def gherkin(self, body: Any) -> dict[str, Any]:
        with _reading_input():
            story = self._story(body)
            own_gherkin(story)
        with self._run() as (project, drafter):
            result = feature_for(project, drafter, story)
        _require_success(drafter, result.ending, result.remarks)
        return {
            "feature": result.text,
            "scenarios": result.scenario_count,
            "doubts": result.doubts,
            "remarks": result.remarks,
            "usage": _usage(drafter),
        }

    def script(self, body: Any) -> dict[str, Any]:
        framework = BROWSER_FRAMEWORKS[body.get("framework", "cypress")]
        with _reading_input():
            scenarios = scenarios_of(body["feature"], "feature")
            pages = list(map(self._page, body["pages"]))
            story_text = self._story(body["story"]).text if "story" in body else ""
        task = ScriptTask(framework, _CHECKED_AS, scenarios, body["feature"], story_text, pages, stands_alone=True)
        with self._run() as (project, drafter):
            result = script_for(project, drafter, task)
        _require_success(drafter, result.ending, result.remarks)
        return {
            "script": result.text,
            "tests": list(map(_scored, result.tests)),
            "remarks": result.remarks,
            "usage": _usage(drafter),
        }

    @contextmanager
    def _run(self) -> Iterator[tuple[Project, Drafter]]:
        with self._turn:
            project = self._open_project()._replace(settings=self._settings)
            drafter = Drafter(project, "the service")
            try:
                yield project, drafter
            finally:
                for line in drafter.closing_lines():
                    self._log(line)

    def _story(self, given: Any) -> Story:
        if "title" in given:
            return Story(given["title"], given.get("description", ""))
        if self._jira is None:
            raise UsageError("this service has no JIRA_URL, so send the story's title and description")
        key = given["issue"].strip().upper()
        self._log(f"Reading {key} from {self._jira}")
        return from_jira(key, self._jira)

    def _page(self, given: Any) -> Page:
        if "html" in given:
            return from_html(given["html"], given["path"])
        if not self._page_origins:
            raise LeadsOutside("this service lists no page-origins under [serve], so send the page's html")
        return from_url(given["url"], self._page_origins)


@contextmanager
def _reading_input() -> Iterator[None]:
    """Tells what the caller can mend from the failures of other servers."""
    try:
        yield
    except LeadsOutside as error:
        raise Forbidden(str(error)) from None
    except NotFetched as error:
        raise BadGateway(str(error)) from None
    except IssueNotRead as error:
        refusal = UnprocessableEntity if error.status == 404 else BadGateway
        raise refusal(str(error)) from None
    except UsageError as error:
        raise UnprocessableEntity(str(error)) from None


def _require_success(drafter: Drafter, ending: StoryEnding, remarks: list[str]) -> None:
    """Half a result would pass for a whole one. What has been paid for is in the cache, for the next try."""
    if drafter.model.stopped:
        raise ServiceUnavailable(f"the model cannot be asked: {drafter.model.stopped}")
    if ending is StoryEnding.REJECTED:
        raise BadGateway(" ".join(remarks))


def _scored(test: ScoredTest) -> dict[str, Any]:
    return {
        "title": test.draft.title,
        "points": test.score.points,
        "confidence": test.score.tier,
        "faults": [reason for _, reason in test.score.deductions],
    }


def _usage(drafter: Drafter) -> dict[str, Any]:
    ledger = drafter.model.ledger
    return {
        "calls": ledger.calls,
        "cached": ledger.cached,
        "tokens_in": ledger.tokens_in,
        "tokens_out": ledger.tokens_out,
    }
