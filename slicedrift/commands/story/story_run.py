"""The commands that carry a story further, each from its inputs to its files."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from slicedrift.commands.story.feature_file import FeatureResult, write_feature
from slicedrift.commands.story.jira import ISSUE_KEY, from_jira, jira_address
from slicedrift.commands.story.pull_request import StoryRequest
from slicedrift.commands.story.saving import SaveOptions, StoryEnding
from slicedrift.commands.story.stories import Story, from_markdown, own_gherkin
from slicedrift.core.environment import JIRA_TOKEN
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.llm.drafting import Drafter
from slicedrift.llm.endpoint import NoModel, is_web_address
from slicedrift.project.opening import Project

# Pages and scripts need the extra `llm`. They are imported after a Drafter is made, which says so if it is missing.
if TYPE_CHECKING:
    from slicedrift.commands.story.script_file import ScriptResult


class StoryRun:
    """One run of `story` in a project. It can say what it has cost, also after a failure.

    `announce` is told which address an issue is read from, before it is asked.
    """

    def __init__(self, project: Project, announce: Callable[[str], None]) -> None:
        self.project = project
        self._announce = announce
        self._drafter: Drafter | None = None
        """Set once the inputs are fetched. A run that fails before that has no cost to report."""

    def closing_lines(self) -> list[str]:
        if self._drafter is None:
            return []
        return self._drafter.closing_lines()

    def read_story(self, file_or_key: str) -> Story:
        key = file_or_key.upper()
        if ISSUE_KEY.fullmatch(key) and not os.path.exists(file_or_key):
            return self._read_issue(key)
        return from_markdown(Path(file_or_key))

    def gherkin(self, story: Story, options: SaveOptions) -> FeatureResult:
        """A story that has Gherkin of its own needs no model."""
        try:
            self._drafter = Drafter(self.project, "writing Gherkin for a story")
        except NoModel:
            if not own_gherkin(story):
                raise
        return write_feature(self.project, self._drafter, story, options)

    def script(
        self, feature: Path, given_pages: Sequence[str], framework: str, story: str | None, options: SaveOptions
    ) -> "ScriptResult":
        drafter = Drafter(self.project, "writing a browser test")
        from slicedrift.commands.story.pages import read_page
        from slicedrift.commands.story.script_file import write_script

        base = self._pages_url()
        pages = [read_page(given, base) for given in given_pages]
        self._drafter = drafter
        story_text = self.read_story(story).text if story else ""
        return write_script(self.project, drafter, feature, pages, framework, story_text, options)

    def pull_request(
        self, request: StoryRequest, framework: str, report: Path | None
    ) -> Iterator["FeatureResult | ScriptResult"]:
        """The feature, and if that went well its test. The first result is given before the second is begun."""
        drafter = Drafter(self.project, "writing a story's tests")
        from slicedrift.commands.story.pages import from_web
        from slicedrift.commands.story.script_file import write_script

        base = self._pages_url()
        if base is None:
            raise UsageError(
                f"set SLICEDRIFT_PAGES_URL, or pages-url under [story] in {SETTINGS_FILE}: "
                "pages are fetched only under it"
            )
        pages = [from_web(path, base) for path in request.pages]
        story = self._read_issue(request.key)
        self._drafter = drafter
        feature = write_feature(self.project, drafter, story, SaveOptions())
        yield feature
        if feature.file and feature.ending is StoryEnding.DONE:
            options = SaveOptions(report=report)
            yield write_script(self.project, drafter, feature.file, pages, framework, story.text, options)

    def _read_issue(self, key: str) -> Story:
        address = jira_address(self.project.settings.story)
        if address is None:
            raise UsageError(f"{key} is no file. For a Jira issue, set JIRA_URL and {JIRA_TOKEN}")
        self._announce(f"Reading {key} from {address}")
        return from_jira(key, address)

    def _pages_url(self) -> str | None:
        base = os.environ.get("SLICEDRIFT_PAGES_URL") or self.project.settings.story.get("pages-url")
        if base and not is_web_address(base):
            raise UsageError("pages-url must start with http:// or https://, and hold no user or password")
        return base or None
