"""Writing the browser test for a feature file."""

from pathlib import Path
from typing import NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.confidence import ScoredTest
from slicedrift.codegen.outputs import WrittenFrom, sealed, slug
from slicedrift.commands.story.features import GherkinScenario, parse_feature
from slicedrift.commands.story.pages import Page
from slicedrift.commands.story.saving import SaveOptions, StoryEnding, shown_path
from slicedrift.commands.story.script import BROWSER_FRAMEWORKS, ScriptTask, draft_script
from slicedrift.commands.story.stories import read_text
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.paths import relative
from slicedrift.llm.client import Stopped
from slicedrift.llm.drafting import Drafter, Unusable
from slicedrift.project.opening import Project
from slicedrift.project.writing import write_file


class ScriptResult(NamedTuple):
    """What came of writing a browser test."""

    ending: StoryEnding
    remarks: list[str]
    tests: list[ScoredTest]
    """One for each scenario. Empty where nothing is written."""
    text: str = ""


def write_script(
    project: Project,
    drafter: Drafter,
    feature_file: Path,
    pages: list[Page],
    framework_name: str,
    story_text: str,
    options: SaveOptions,
) -> ScriptResult:
    framework = BROWSER_FRAMEWORKS[framework_name]
    feature_text = read_text(feature_file)
    scenarios = scenarios_of(feature_text, str(feature_file))
    source = WrittenFrom.of_file(feature_file, project.root)
    file = options.choose_file(project.root, framework.usual_path.format(slug(feature_file.stem)), source)
    if file.suffix != ".ts" or not file.resolve().is_relative_to(project.root):
        raise UsageError(f"{file} must be a .ts file in the project, where it can be type-checked")

    path = relative(file.resolve(), project.root)
    result = script_for(project, drafter, ScriptTask(framework, path, scenarios, feature_text, story_text, pages))
    if result.text:
        write_file(file, sealed(result.text, "//", source))
    return result._replace(tests=[test._replace(path=shown_path(file)) for test in result.tests])


def script_for(project: Project, drafter: Drafter, task: ScriptTask) -> ScriptResult:
    """It writes no file."""
    try:
        script = draft_script(drafter, Codebase(project), task)
    except Stopped:
        return ScriptResult(StoryEnding.STOPPED, [], [])
    except Unusable as reason:
        return ScriptResult(StoryEnding.REJECTED, [f"Rejected, and nothing is written: {reason}."], [])

    unseen = [f"The model saw only the start of {page.address}." for page in task.pages if page.is_shown_in_part]
    ending = StoryEnding.STOPPED if drafter.model.stopped else StoryEnding.DONE
    return ScriptResult(ending, script.remarks + unseen, script.tests, script.text)


def scenarios_of(feature_text: str, name: str) -> list[GherkinScenario]:
    """Raises UsageError, which calls the feature by that name."""
    try:
        scenarios = parse_feature(feature_text).scenarios
    except BrokenFile as error:
        place = f"{name}:{error.line}" if error.line else name
        raise UsageError(f"{place}: {error.cause}") from None
    if not scenarios:
        raise UsageError(f"{name}: it has no scenario")
    return scenarios
