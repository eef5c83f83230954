"""Writing the browser test for a feature file."""

from pathlib import Path
from typing import NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.confidence import ScoredTest, score
from slicedrift.codegen.outputs import WrittenFrom, sealed, slug
from slicedrift.commands.story.features import Feature, parse_feature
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
    feature = _parse(feature_file, feature_text)
    source = WrittenFrom.of_file(feature_file, project.root)
    file = options.choose_file(project.root, framework.usual_path.format(slug(feature_file.stem)), source)
    if file.suffix != ".ts" or not file.resolve().is_relative_to(project.root):
        raise UsageError(f"{file} must be a .ts file in the project, where it can be type-checked")

    path = relative(file.resolve(), project.root)
    task = ScriptTask(framework, path, feature.scenarios, feature_text, story_text, pages)
    try:
        script = draft_script(drafter, Codebase(project), task)
    except Stopped:
        return ScriptResult(StoryEnding.STOPPED, [], [])
    except Unusable as reason:
        return ScriptResult(StoryEnding.REJECTED, [f"Rejected, and nothing is written: {reason}."], [])

    write_file(file, sealed(script.text, "//", source))
    tests = [ScoredTest(draft, score(draft), shown_path(file)) for draft in script.drafts]
    unseen = [f"The model saw only the start of {page.address}." for page in pages if page.is_shown_in_part]
    ending = StoryEnding.STOPPED if drafter.model.stopped else StoryEnding.DONE
    return ScriptResult(ending, script.remarks + unseen, tests)


def _parse(file: Path, text: str) -> Feature:
    try:
        feature = parse_feature(text)
    except BrokenFile as error:
        place = f"{file}:{error.line}" if error.line else file
        raise UsageError(f"{place}: {error.cause}") from None
    if not feature.scenarios:
        raise UsageError(f"{file}: it has no scenario")
    return feature
