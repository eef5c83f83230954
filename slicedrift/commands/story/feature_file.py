"""Writing a story's feature: its own scenarios, and those that a model adds."""

from pathlib import Path
from typing import NamedTuple

from slicedrift.codegen.draft import LOW
from slicedrift.codegen.outputs import sealed, slug
from slicedrift.commands.story.features import parse_feature
from slicedrift.commands.story.saving import FEATURES_FOLDER, SaveOptions, StoryEnding
from slicedrift.commands.story.stories import Story, own_gherkin
from slicedrift.commands.story.to_gherkin import FeatureDraft, draft_feature, vocabulary_for
from slicedrift.llm.client import Stopped
from slicedrift.llm.drafting import Drafter, Unusable
from slicedrift.project.opening import Project
from slicedrift.project.writing import write_file
from slicedrift.workspace import Workspace

_NO_DESCRIPTION = "the story has no description"


class FeatureResult(NamedTuple):
    """What came of writing a story's feature."""

    ending: StoryEnding
    remarks: list[str]
    file: Path | None = None
    """None where nothing is written."""
    text: str = ""
    scenario_count: int = 0
    doubts: tuple[str, ...] = ()


def write_feature(project: Project, drafter: Drafter | None, story: Story, options: SaveOptions) -> FeatureResult:
    source = story.source(project.root)
    file = options.choose_file(project.root, f"{FEATURES_FOLDER}/{slug(story.key or story.title)}.feature", source)
    result = feature_for(project, drafter, story)
    if not result.text:
        return result
    write_file(file, sealed(result.text, "#", source))
    return result._replace(file=file)


def feature_for(project: Project, drafter: Drafter | None, story: Story) -> FeatureResult:
    """It writes no file. The story's own Gherkin is kept even where the model fails, or where there is none."""
    draft, result = _draft(project, drafter, story, own_gherkin(story))
    if draft is None:
        return result
    if not story.description:
        draft = FeatureDraft(f"{draft.text}# {LOW} - {_NO_DESCRIPTION}\n", [*draft.doubts, _NO_DESCRIPTION])
    scenario_count = len(parse_feature(draft.text).scenarios)
    return result._replace(text=draft.text, scenario_count=scenario_count, doubts=tuple(draft.doubts))


def _draft(
    project: Project, drafter: Drafter | None, story: Story, own: str | None
) -> tuple[FeatureDraft | None, FeatureResult]:
    """What there is to write, and how asking the model ended."""
    only_own = FeatureDraft(own, []) if own else None
    if drafter is None:
        return only_own, FeatureResult(StoryEnding.DONE, ["No model is set up, so these are only the story's own."])
    if own and parse_feature(own).language != "en":  # the model's scenarios would have English keywords
        return only_own, FeatureResult(StoryEnding.DONE, [])
    try:
        draft = draft_feature(drafter, story, own, vocabulary_for(story, Workspace(project).model))
    except Stopped:
        return only_own, FeatureResult(StoryEnding.STOPPED, [])
    except Unusable as reason:
        if own:
            return only_own, FeatureResult(StoryEnding.DONE, [f"The model added none: {reason}."])
        return None, FeatureResult(StoryEnding.REJECTED, [f"Rejected, and nothing is written: {reason}."])
    return draft, FeatureResult(StoryEnding.DONE, [])
