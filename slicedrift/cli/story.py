"""`slicedrift story`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from slicedrift.cli import options, story_serve
from slicedrift.cli.console import say, terminal
from slicedrift.cli.exit_codes import FAILED, NOT_JUDGED, exit_code_of
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.codegen import handoff
from slicedrift.commands.story.feature_file import FeatureResult
from slicedrift.commands.story.from_design import write_design_features
from slicedrift.commands.story.pull_request import read_request
from slicedrift.commands.story.saving import SaveOptions, StoryEnding, shown_path
from slicedrift.commands.story.stories import Story
from slicedrift.commands.story.story_run import StoryRun
from slicedrift.core.errors import UsageError
from slicedrift.core.text import count
from slicedrift.project.writing import write_file
from slicedrift.reports.wording import printable

if TYPE_CHECKING:
    from slicedrift.commands.story.script_file import ScriptResult

_EXIT_CODES = {StoryEnding.DONE: 0, StoryEnding.REJECTED: FAILED, StoryEnding.STOPPED: NOT_JUDGED}

_framework = click.option(
    "--framework",
    type=click.Choice(["cypress", "playwright"]),
    default="cypress",
    show_default=True,
    help="What the test is written for.",
)
_force = click.option("--force", is_flag=True, help="Write over a file that was edited by hand.")


@click.group("story")
def command() -> None:
    """Carry a story to Gherkin and to browser tests."""


command.add_command(story_serve.command)


@command.command()
@click.argument("sources", metavar="[FILE | KEY | PATH...]", nargs=-1)
@click.option("--title", help="The story's title, in place of a file or key.")
@click.option("--description", default="", help="The story's text, with --title.")
@click.option("--from-design", is_flag=True, help="Write the specs of the slices at PATH, with no language model.")
@click.option(
    "--output", "-o", type=options.PATH, help="The file; with --from-design, the folder. Default: in features/."
)
@_force
@options.root
@options.slices
@options.debug
def gherkin(
    sources: tuple[str, ...],
    title: str | None,
    description: str,
    from_design: bool,
    output: Path | None,
    force: bool,
    root: Path | None,
    slices: Path | None,
) -> int:
    """Write a story, or the design, as Gherkin.

    The story is a Markdown FILE, or a Jira issue's KEY.

    \b
    Examples:
      slicedrift story gherkin SHOP-12
      slicedrift story gherkin --title 'Rent a bike' --description 'For at most 24 hours.'
      slicedrift story gherkin --from-design
    """
    saving = SaveOptions(output, force)
    if from_design:
        refuse_with("--from-design", {"--title": title, "--description": description})
        return _from_design(Scope(list(map(Path, sources)), root, slices), saving)
    is_typed_in = title and not sources
    is_named = len(sources) == 1 and not title and not description
    if not (is_typed_in or is_named):
        raise UsageError("give one story: a Markdown file, a Jira issue's key, or --title with --description")
    with _story_run(Scope((), root, slices)) as run:
        story = Story(title, description) if title else run.read_story(sources[0])
        return _show_feature(run.gherkin(story, saving))


@command.command()
@click.argument("feature", metavar="FEATURE", type=options.PATH)
@click.option("--page", metavar="FILE_OR_URL", multiple=True, required=True, help="A page that the scenarios use.")
@click.argument("more_pages", metavar="[FILE_OR_URL]...", nargs=-1)
@_framework
@click.option("--story", "story_source", metavar="FILE_OR_KEY", help="The story, where the feature does not tell it.")
@click.option("--output", "-o", metavar="FILE", type=options.PATH, help="Default: in cypress/e2e/ or e2e/.")
@options.report
@_force
@options.root
@options.debug
def script(
    feature: Path,
    page: tuple[str, ...],
    more_pages: tuple[str, ...],
    framework: str,
    story_source: str | None,
    output: Path | None,
    report: Path | None,
    force: bool,
    root: Path | None,
) -> int:
    """Write a browser test for a feature.

    It is checked against the pages, and not run. What is still wrong after one repair is marked in the file, and
    lowers its score.

    FEATURE is the .feature file. More pages may follow the first --page.

    \b
    Examples:
      slicedrift story script features/rent.feature --page http://localhost:3000/rent
      slicedrift story script features/rent.feature --page rent.html done.html --framework playwright
    """
    with _story_run(Scope((), root)) as run:
        result = run.script(feature, [*page, *more_pages], framework, story_source, SaveOptions(output, force, report))
        return _show_script(result, report, run.project.root)


@command.command("pull-request")
@click.argument("description", metavar="FILE", type=options.PATH)
@_framework
@options.report
@options.root
@options.slices
@options.debug
def pull_request(description: Path, framework: str, report: Path | None, root: Path | None, slices: Path | None) -> int:
    """Do both, from a pull request's description.

    FILE is the description, or - for standard input.

    \b
    It looks for lines such as:
      Story: SHOP-12
      Pages: /cart, /checkout
    """
    request = read_request(description)
    if request is None:
        say(["The description has no `Story:` line, so there is nothing to do."])
        return 0
    with _story_run(Scope((), root, slices)) as run:
        for result in run.pull_request(request, framework, report):
            if isinstance(result, FeatureResult):
                exit_code = _show_feature(result)
            else:
                exit_code = _show_script(result, report, run.project.root)
    return exit_code


@contextmanager
def _story_run(scope: Scope) -> Iterator[StoryRun]:
    """It ends by saying what it has cost, also when it fails."""
    project, _ = scope.one_project()
    run = StoryRun(project, announce=lambda message: print(printable(message), file=sys.stderr))
    try:
        yield run
    finally:
        _say_paragraphs(run.closing_lines())


def _from_design(scope: Scope, saving: SaveOptions) -> int:
    analysis = scope.judge()
    scenario_counts = write_design_features(analysis, saving)
    screen = terminal()
    say(f"{screen.paint(shown_path(file))}: {count(total, 'scenario')}" for file, total in scenario_counts.items())
    say(screen.findings(analysis, analysis.unjudged))
    say([f"Wrote {count(sum(scenario_counts.values()), 'scenario')} in {count(len(scenario_counts), 'file')}."])
    return exit_code_of(analysis)


def _show_feature(result: FeatureResult) -> int:
    screen = terminal()
    if result.file:
        say([f"Wrote {screen.paint(shown_path(result.file), 'bold')}: {count(result.scenario_count, 'scenario')}."])
    for doubt in result.doubts:
        say(screen.paragraph(doubt, "  ", "warning", lead="low confidence: "))
    _say_paragraphs(result.remarks)
    return _EXIT_CODES[result.ending]


def _show_script(result: "ScriptResult", report: Path | None, root: Path) -> int:
    if result.tests:
        say(handoff.as_text(terminal(), result.tests, result.remarks, False, ""))
        if report:
            write_file(report, handoff.as_markdown(result.tests, result.remarks, root).encode())
    else:
        _say_paragraphs(result.remarks)
    return _EXIT_CODES[result.ending]


def _say_paragraphs(texts: list[str]) -> None:
    for text in texts:
        say(terminal().paragraph(text, ""))
