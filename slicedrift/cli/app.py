"""The commands, their options and their help. Each imports its own module only when it runs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from slicedrift.cli import authoring_commands
from slicedrift.cli.console import say
from slicedrift.cli.options import (
    Debug,
    DialectOption,
    FailOn,
    FailOnOption,
    Format,
    FormatOption,
    Jobs,
    Output,
    Paths,
    Root,
    Slices,
    Staged,
    Verbose,
    refuse_with,
)
from slicedrift.cli.outcome import Scope
from slicedrift.cli.story_commands import story
from slicedrift.core.version import __version__

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


class AnalyzeFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def _show_version(wanted: bool) -> None:
    if wanted:
        say([f"slicedrift {__version__}"])
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def slicedrift(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
    debug: Debug = False,
) -> None:
    """Keeps an Event Model and its Emmett tests telling the same story.

    \b
    Examples:
      slicedrift check                    list the drift, in both directions
      slicedrift analyze                  write it to each slice's code-slice.json
      slicedrift explain src/a.test.ts    see how a test was read and paired
    """


@app.command()
def analyze(
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and write nothing.")] = False,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit 1 if a file was created, changed or removed.")
    ] = False,
    require_staged: Annotated[
        bool, typer.Option("--require-staged", help="As --staged, and exit 1 while a code-slice.json is not staged.")
    ] = False,
    staged: Staged = False,
    watch: Annotated[bool, typer.Option("--watch", help="Run again on each save. Needs the extra `watch`.")] = False,
    format_: Annotated[AnalyzeFormat, typer.Option("--format", help="What to print.")] = AnalyzeFormat.TEXT,
    dialect: DialectOption = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    verbose: Verbose = False,
    debug: Debug = False,
) -> None:
    """Bring each slice's code-slice.json up to date.

    The file holds the tests that the design lacks, and is removed when there are none. Designs are never written.

    \b
    Examples:
      slicedrift analyze
      slicedrift analyze src/slices/ActivateShift/ActivateShift.test.ts
      slicedrift analyze --dry-run src/slices
    """
    from slicedrift.cli.analyze import analyze

    scope = Scope(paths, root, slices, dialect, jobs)
    if watch:
        from slicedrift.cli.watch import watch as analyze_on_save

        refuse_with("--watch", {"--exit-code": exit_code, "--require-staged": require_staged, "--staged": staged})
        raise typer.Exit(analyze_on_save(scope, dry_run, format_, verbose))
    raise typer.Exit(analyze(scope, dry_run, exit_code, require_staged, format_, verbose, staged))


@app.command()
def check(
    paths: Paths = None,
    format_: FormatOption = Format.TEXT,
    fail_on: FailOnOption = FailOn.ERROR,
    output: Output = None,
    since: Annotated[
        str | None, typer.Option("--since", metavar="REF", help="Only what changed since HEAD branched from REF.")
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Accept today's findings, in slicedrift.baseline.")
    ] = False,
    prune_baseline: Annotated[
        bool,
        typer.Option("--prune-baseline", help="Drop the baseline's lines that match nothing. Accepts nothing new."),
    ] = False,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Show accepted findings too.")] = False,
    staged: Staged = False,
    dialect: DialectOption = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    verbose: Verbose = False,
    debug: Debug = False,
) -> None:
    """List where tests and design disagree.

    Exits 1 on a finding at or above --fail-on, and 2 if some input could not be judged.

    \b
    Examples:
      slicedrift check
      slicedrift check --fail-on warning src/slices/PlanVacation
      slicedrift check --since origin/main --format github
      slicedrift check --format sarif --output slicedrift.sarif
      slicedrift check --update-baseline
    """
    from slicedrift.cli import check as command

    scope = Scope(paths, root, slices, dialect, jobs)
    if update_baseline or prune_baseline:
        from slicedrift.cli import baseline

        others = {"--since": since, "--output": output, "--no-baseline": no_baseline, "--format": format_ != "text"}
        if update_baseline:
            refuse_with("--update-baseline", {**others, "--staged": staged, "--prune-baseline": prune_baseline})
            raise typer.Exit(baseline.update(scope, with_notes=fail_on is FailOn.NOTE))
        refuse_with("--prune-baseline", {**others, "--staged": staged})
        raise typer.Exit(baseline.prune(scope))
    raise typer.Exit(command.check(scope, format_, fail_on, verbose, output, not no_baseline, since, staged))


@app.command()
def report(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write.")] = Path("slicedrift-report"),
    history: Annotated[
        str, typer.Option("--history", metavar="SPAN", help="How far to look back in git, such as 30d or 8w.")
    ] = "1d",
    source_url: Annotated[
        str | None,
        typer.Option(
            "--source-url",
            metavar="URL",
            help="Where the repository's files are shown. It may hold {commit}, {path} and {line}.",
        ),
    ] = None,
    dialect: DialectOption = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    debug: Debug = False,
) -> None:
    """Write the whole model's health as a page.

    Writes index.html, report.md and report.json. Drift does not fail it; input that cannot be judged exits 2.

    \b
    Examples:
      slicedrift report --out public --history 30d
      slicedrift report --source-url 'https://example.com/shop/blob/{commit}'
    """
    from slicedrift.cli.report import report

    raise typer.Exit(report(Scope(None, root, slices, dialect, jobs), out, history, source_url))


@app.command()
def explain(
    subject: Annotated[
        str | None, typer.Argument(metavar="[RULE | FILE[:LINE]]", show_default=False, help="Default: list the rules.")
    ] = None,
    root: Root = None,
    slices: Slices = None,
    debug: Debug = False,
) -> None:
    """Say what a rule means, or how a test was read and paired.

    \b
    Examples:
      slicedrift explain changed-spec
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts:25
    """
    from slicedrift.cli.explain import explain

    raise typer.Exit(explain(subject, Scope(None, root, slices)))


@app.command()
def extract(
    paths: Paths = None, root: Root = None, slices: Slices = None, jobs: Jobs = None, debug: Debug = False
) -> None:
    """Print the model that the tests imply.

    For a team that has tests and no board yet. The output is Event Modeling JSON, and saving each slice of it as its
    slice.json leaves no drift.

    \b
    Examples:
      slicedrift extract > model.json
      slicedrift extract src/slices/PlanVacation
    """
    from slicedrift.cli.extract import extract

    raise typer.Exit(extract(Scope(paths, root, slices, jobs=jobs)))


for command in (authoring_commands.generate, authoring_commands.audit, authoring_commands.cover):
    app.command()(command)
app.add_typer(story, name="story")
