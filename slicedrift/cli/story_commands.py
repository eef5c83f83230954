"""The options and help of `slicedrift story`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from slicedrift.cli.options import Debug, Report, Root, Slices, refuse_with
from slicedrift.cli.outcome import Scope
from slicedrift.core.errors import UsageError

story = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Carry a story to Gherkin and to browser tests.")


class Browser(StrEnum):
    CYPRESS = "cypress"
    PLAYWRIGHT = "playwright"


BrowserOption = Annotated[Browser, typer.Option("--framework", help="What the test is written for.")]
Force = Annotated[bool, typer.Option("--force", help="Write over a file that was edited by hand.")]


@story.command()
def gherkin(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE | KEY | PATH...]", show_default=False, help="A Markdown file, or a Jira issue's key."
        ),
    ] = None,
    title: Annotated[str | None, typer.Option("--title", help="The story's title, in place of a file or key.")] = None,
    description: Annotated[str, typer.Option("--description", help="The story's text, with --title.")] = "",
    from_design: Annotated[
        bool, typer.Option("--from-design", help="Write the specs of the slices at PATH, with no language model.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file; with --from-design, the folder. Default: in features/."),
    ] = None,
    force: Force = False,
    root: Root = None,
    slices: Slices = None,
    debug: Debug = False,
) -> None:
    """Write a story, or the design, as Gherkin.

    \b
    Examples:
      slicedrift story gherkin SHOP-12
      slicedrift story gherkin --title 'Rent a bike' --description 'For at most 24 hours.'
      slicedrift story gherkin --from-design
    """
    from slicedrift.authoring.story.stories import Story
    from slicedrift.cli import story as command

    saving, sources = command.Saving(output, force), sources or []
    if from_design:
        refuse_with("--from-design", {"--title": title, "--description": description})
        raise typer.Exit(command.from_design(Scope(list(map(Path, sources)), root, slices), saving))
    if len(sources) + bool(title) != 1 or (description and not title):
        raise UsageError("give one story: a Markdown file, a Jira issue's key, or --title with --description")
    raise typer.Exit(
        command.gherkin(Scope(None, root, slices), Story(title, description) if title else sources[0], saving)
    )


@story.command()
def script(
    feature: Annotated[Path, typer.Argument(metavar="FEATURE", readable=False, help="The .feature file.")],
    page: Annotated[list[str], typer.Option("--page", metavar="FILE_OR_URL", help="A page that the scenarios use.")],
    more_pages: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE_OR_URL]...", show_default=False, help="More pages.")
    ] = None,
    framework: BrowserOption = Browser.CYPRESS,
    story_source: Annotated[
        str | None,
        typer.Option("--story", metavar="FILE_OR_KEY", help="The story, where the feature does not tell it."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: in cypress/e2e/ or e2e/.")
    ] = None,
    report: Report = None,
    force: Force = False,
    root: Root = None,
    debug: Debug = False,
) -> None:
    """Write a browser test for a feature.

    It is checked against the pages, and not run. What is still wrong after one repair is marked in the file, and
    lowers its score.

    \b
    Examples:
      slicedrift story script features/rent.feature --page http://localhost:3000/rent
      slicedrift story script features/rent.feature --page rent.html done.html --framework playwright
    """
    from slicedrift.cli import story as command

    pages, saving = [*page, *(more_pages or ())], command.Saving(output, force, report)
    raise typer.Exit(command.script(Scope(None, root), feature, pages, framework, story_source, saving))


@story.command("pull-request")
def pull_request(
    description: Annotated[
        Path, typer.Argument(metavar="FILE", readable=False, help="The description, or - for standard input.")
    ],
    framework: BrowserOption = Browser.CYPRESS,
    report: Report = None,
    root: Root = None,
    slices: Slices = None,
    debug: Debug = False,
) -> None:
    """Do both, from a pull request's description.

    \b
    It looks for lines such as:
      Story: SHOP-12
      Pages: /cart, /checkout
    """
    from slicedrift.cli import story as command

    raise typer.Exit(command.pull_request(Scope(None, root, slices), description, framework, report))
