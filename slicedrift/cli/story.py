"""`slicedrift story`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from slicedrift.cli import options
from slicedrift.cli.console import say, terminal
from slicedrift.cli.exit_codes import FAILED, NOT_JUDGED, exit_code_of
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.codegen import handoff
from slicedrift.codegen.confidence import score
from slicedrift.codegen.outputs import Source, inside, refuse_to_replace, sealed, slug
from slicedrift.codegen.pipeline import Generated
from slicedrift.commands.story.features import parse_feature
from slicedrift.commands.story.from_design import feature_of
from slicedrift.commands.story.jira import ISSUE_KEY, from_jira, jira_address
from slicedrift.commands.story.pull_request import read_request
from slicedrift.commands.story.stories import Story, from_markdown, own_gherkin, read_text
from slicedrift.commands.story.to_gherkin import Written, vocabulary_for, with_model
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.names import bare_title
from slicedrift.core.paths import relative
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.core.text import count
from slicedrift.llm.client import Stopped
from slicedrift.llm.drafting import Drafter, Unusable
from slicedrift.llm.endpoint import NoModel, is_web_address
from slicedrift.project.opening import Project
from slicedrift.project.writing import refuse_design, write_file
from slicedrift.reports.wording import printable
from slicedrift.toolchain.codebase import Codebase
from slicedrift.workspace import Workspace

if TYPE_CHECKING:
    from slicedrift.commands.story.pages import Page

FEATURES = "features"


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
    saving = Saving(output, force)
    if from_design:
        refuse_with("--from-design", {"--title": title, "--description": description})
        return _run_from_design(Scope(list(map(Path, sources)), root, slices), saving)
    if len(sources) + bool(title) != 1 or (description and not title):
        raise UsageError("give one story: a Markdown file, a Jira issue's key, or --title with --description")
    return _run_gherkin(Scope((), root, slices), Story(title, description) if title else sources[0], saving)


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
    pages, saving = [*page, *(more_pages or ())], Saving(output, force, report)
    return _run_script(Scope((), root), feature, pages, framework, story_source, saving)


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
    return _run_pull_request(Scope((), root, slices), description, framework, report)


class Saving(NamedTuple):
    output: Path | None = None
    force: bool = False
    report: Path | None = None

    def place(self, root: Path, usual: str, source: Source) -> Path:
        """Checked before a model is paid for it."""
        file = self.output or inside(root, usual)
        for one in filter(None, (file, self.report)):
            refuse_design(one)
        if not self.force:
            refuse_to_replace(file, source)
        return file


def _shown(file: Path) -> str:
    return relative(file.resolve(), Path.cwd().resolve())


def _run_from_design(scope: Scope, saving: Saving) -> int:
    result, screen = scope.judge(), terminal()
    files: dict[Path, str] = {}
    sources: dict[Path, Source] = {}
    for judgement in result.judgements:
        for verdict in (verdict for verdict in judgement.verdicts if verdict.specs):
            name = "/".join(map(slug, filter(None, (verdict.slice.context, bare_title(verdict.slice.title)))))
            while (
                file := saving.output / f"{name}.feature"
                if saving.output
                else inside(judgement.project.root, f"{FEATURES}/{name}.feature")
            ) in files:
                name += f"-{slug(verdict.slice.id)}"
            sources[file] = Source(f"the slice {verdict.slice.id}")
            files[saving._replace(output=file).place(judgement.project.root, "", sources[file])] = feature_of(verdict)
    totals = {file: len(parse_feature(text).scenarios) for file, text in files.items()}
    for file, text in files.items():
        write_file(file, sealed(text, "#", sources[file]))
    say(f"{screen.paint(_shown(file))}: {count(total, 'scenario')}" for file, total in totals.items())
    say(screen.findings(result, result.unjudged))
    say([f"Wrote {count(sum(totals.values()), 'scenario')} in {count(len(files), 'file')}."])
    return exit_code_of(result)


def _story_from(source: str, project: Project) -> Story:
    is_key = ISSUE_KEY.fullmatch(source.upper()) and not os.path.exists(source)
    if is_key:
        return _from_jira(source.upper(), project)
    return from_markdown(Path(source))._replace(file=Path(source))


def _from_jira(key: str, project: Project) -> Story:
    address = jira_address(key, project.settings.story)
    print(printable(f"Reading {key} from {address}"), file=sys.stderr)
    return from_jira(key, address)


@contextmanager
def _accounted(drafter: Drafter | None) -> Iterator[None]:
    try:
        yield
    finally:
        say(line for text in (drafter.closing_lines() if drafter else ()) for line in terminal().paragraph(text, ""))


def _run_gherkin(scope: Scope, source: str | Story, saving: Saving) -> int:
    project = scope.one_project()[0]
    story = _story_from(source, project) if isinstance(source, str) else source
    try:
        drafter = Drafter(project, "writing Gherkin for a story")
    except NoModel:
        if not _own_gherkin(story):
            raise
        drafter = None
    with _accounted(drafter):
        return _write_feature(project, drafter, story, saving)[0]


def _own_gherkin(story: Story) -> str | None:
    try:
        return own_gherkin(story)
    except BrokenFile as error:
        raise UsageError(f"the Gherkin in '{story.title}' cannot be kept, so mend it there: {error.cause}") from None


def _write_feature(project: Project, drafter: Drafter | None, story: Story, saving: Saving) -> tuple[int, Path | None]:
    screen, own, exit_code = terminal(), _own_gherkin(story), 0
    source = story.source(project.root)
    file = saving.place(project.root, f"{FEATURES}/{slug(story.key or story.title)}.feature", source)
    written, remarks = (
        Written(own, []) if own else None,
        ["No model is set up, so these are only the story's own."] * (not drafter),
    )
    try:
        if drafter and (not own or parse_feature(own).language == "en"):
            written = with_model(drafter, story, own, vocabulary_for(story, Workspace(project).model))
    except (Unusable, Stopped) as reason:
        exit_code = NOT_JUDGED if isinstance(reason, Stopped) else 0 if own else FAILED
        remarks += [f"{'The model added none' if own else 'Rejected, and nothing is written'}: {reason}."] * isinstance(
            reason, Unusable
        )
    if written:
        doubts = written.doubts + ["the story has no description"] * (not story.description)
        text = written.text + "# CONFIDENCE: low - the story has no description\n" * (not story.description)
        total = len(parse_feature(text).scenarios)
        write_file(file, sealed(text, "#", source))
        say([f"Wrote {screen.paint(_shown(file), 'bold')}: {count(total, 'scenario')}."])
        say(line for doubt in doubts for line in screen.paragraph(doubt, "  ", "warning", lead="low confidence: "))
    say(line for remark in remarks for line in screen.paragraph(remark, ""))
    return exit_code, file if written else None


def _base_url(project: Project) -> str | None:
    base = os.environ.get("SLICEDRIFT_PAGES_URL") or project.settings.story.get("pages-url")
    if base and not is_web_address(base):
        raise UsageError("pages-url must start with http:// or https://, and hold no user or password")
    return base or None


def _run_script(scope: Scope, feature: Path, given: list[str], tool: str, story: str | None, saving: Saving) -> int:
    project = scope.one_project()[0]
    drafter, base = Drafter(project, "writing a browser test"), _base_url(project)
    from slicedrift.commands.story.pages import from_file, from_web

    on_web = [one for one in given if "://" in one or (base and one.startswith("/") and not os.path.isfile(one))]
    pages = [from_web(one, base) if one in on_web else from_file(Path(one)) for one in given]
    with _accounted(drafter):
        return _write_script(
            project, drafter, feature, pages, tool, _story_from(story, project).text if story else "", saving
        )


def _write_script(
    project: Project, drafter: Drafter, feature_file: Path, pages: list["Page"], tool: str, story: str, saving: Saving
) -> int:
    from slicedrift.commands.story.script import TOOLS, Order, write_script

    screen, text = terminal(), read_text(feature_file)
    try:
        feature = parse_feature(text)
    except BrokenFile as error:
        raise UsageError(f"{feature_file}{f':{error.line}' if error.line else ''}: {error.cause}") from None
    if not feature.scenarios:
        raise UsageError(f"{feature_file}: it has no scenario")
    source = Source.of_file(feature_file, project.root)
    file = saving.place(project.root, TOOLS[tool].path.format(slug(feature_file.stem)), source)
    if file.suffix != ".ts" or not file.resolve().is_relative_to(project.root):
        raise UsageError(f"{file} must be a .ts file in the project, where it can be type-checked")
    order = Order(TOOLS[tool], relative(file.resolve(), project.root), feature, text, story, pages)
    try:
        written = write_script(drafter, Codebase(project), order)
    except Stopped:
        return NOT_JUDGED
    except Unusable as reason:
        say(screen.paragraph(f"Rejected, and nothing is written: {reason}.", ""))
        return FAILED
    write_file(file, sealed(written.text, "//", source))
    tests = [Generated(draft, score(draft), _shown(file)) for draft in written.drafts]
    remarks = written.remarks + [
        f"The model saw only the start of {page.address}." for page in pages if page.html != page.whole_html
    ]
    say(handoff.as_text(screen, tests, remarks, False, ""))
    if saving.report:
        write_file(saving.report, handoff.as_markdown(tests, remarks, project.root).encode())
    return NOT_JUDGED if drafter.model.stopped else 0


def _run_pull_request(scope: Scope, description: Path, tool: str, report: Path | None) -> int:
    text = sys.stdin.buffer.read().decode(errors="replace") if str(description) == "-" else read_text(description)
    if (request := read_request(text)) is None:
        say(["The description has no `Story:` line, so there is nothing to do."])
        return 0
    project = scope.one_project()[0]
    drafter, base = Drafter(project, "writing a story's tests"), _base_url(project)
    if base is None:
        raise UsageError(
            f"set SLICEDRIFT_PAGES_URL, or pages-url under [story] in {SETTINGS_FILE}: pages are fetched only under it"
        )
    from slicedrift.commands.story.pages import from_web

    pages, story = [from_web(path, base) for path in request.pages], _from_jira(request.key, project)
    with _accounted(drafter):
        exit_code, feature = _write_feature(project, drafter, story, Saving())
        return (
            exit_code
            if exit_code or not feature
            else _write_script(project, drafter, feature, pages, tool, story.text, Saving(report=report))
        )
