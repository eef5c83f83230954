"""The npm package, installed from its tarballs and run with no Python on the PATH."""

import json
import os
import shutil
import signal
import subprocess
import tarfile
from contextlib import contextmanager, suppress

import pytest
import yaml

from benchmarks.npm_package import build_tarballs, install_wheel
from benchmarks.other_stacks import LANGUAGES, make_project_in
from npm.build import PLATFORMS
from slicedrift.cli.app import COMMANDS
from tests.audit import other_tests
from tests.commands.cover.conftest import Bikes
from tests.support import cinema
from tests.support.scratch_project import ScratchProject
from tests.support.servers import KEY, Endpoint, serving
from tests.support.story_service import TOKEN, Service
from tests.tools.processes import wait_until, working_in
from tests.tools.programs import CHECKOUT, one_at_a_time, program
from tests.tools.repo import Repo

WORKFLOW = CHECKOUT / ".github/workflows/release.yml"
ON_THE_PATH = ("node", "npm", "npx", "git", "sh", "rm")
OFFLINE = ("--offline", "--no-audit", "--no-fund")


class Installed:
    """The tarballs, the npm project that they were installed into, and the wheel to compare with."""

    def __init__(self, home):
        self.home = home
        self.launcher = home / "node_modules/.bin/slicedrift"
        self.wheel = home / "venv/bin/slicedrift"
        self.environment = {"PATH": str(home / "bin"), "HOME": str(home)}

    @property
    def tarballs(self):
        """The launcher's is the first."""
        return sorted(self.home.glob("tarballs/*.tgz"))

    def set_up(self):
        build_tarballs(self.home / "tarballs")
        install_wheel(self.home / "venv")
        (self.home / "bin").mkdir()
        for name in ON_THE_PATH:
            (self.home / "bin" / name).symlink_to(program(name))
        (self.home / "package.json").write_text("{}")
        assert self.run(self.home, "npm", "install", *OFFLINE, *self.tarballs)[0] == 0

    def run(self, folder, *command, **variables):
        """The exit code, the output and the errors."""
        done = subprocess.run(command, cwd=folder, env=self.environment | variables, capture_output=True, timeout=120)
        return done.returncode, done.stdout, done.stderr

    @contextmanager
    def started(self, folder, *arguments, stderr=None, **variables):
        command = [self.launcher, *arguments]
        options = {"env": self.environment | variables, "stdout": subprocess.PIPE, "start_new_session": True}
        with subprocess.Popen(command, cwd=folder, stderr=stderr, **options) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Built once, by the first worker that asks."""
    program("npm")
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    package = Installed(shared / "npm")
    with one_at_a_time(WORKFLOW):
        if not package.launcher.exists():
            package.set_up()
    return package


@pytest.fixture
def example(installed, tmp_path):
    """Inside the npm project, where npx finds the package."""
    copy = installed.home / tmp_path.name
    litter = shutil.ignore_patterns("node_modules", "code-slice.json")
    for name in ("fixtures/restaurant", ".slices-example"):
        shutil.copytree(CHECKOUT / name, copy / name, ignore=litter)
    return copy / "fixtures/restaurant"


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_npx_gives_the_same_bytes_as_the_wheel(installed, example, jobs):
    ours = installed.run(example, "npx", "--offline", "slicedrift", "check", "--jobs", jobs)
    assert ours == installed.run(example, installed.wheel, "check", "--jobs", jobs)
    assert ours[0] == 1 and b"changed-spec" in ours[1]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("--help", 0),
        ("check --format json", 1),
        ("explain src/slices/ActivateShift/ActivateShift.test.ts", 0),
        ("extract", 0),
        ("audit", 0),
        ("check größe.test.ts", 2),
    ],
)
def test_other_commands_answer_as_the_wheel_does(installed, example, arguments, code):
    ours = installed.run(example, installed.launcher, *arguments.split())
    assert ours == installed.run(example, installed.wheel, *arguments.split())
    assert ours[0] == code


@pytest.mark.parametrize("arguments", ["report --out report", "story gherkin --from-design", "generate"])
def test_commands_that_write(installed, example, arguments):
    before = contents(example)
    code, output, errors = installed.run(example, installed.launcher, *arguments.split())
    assert code == 0, output + errors
    assert contents(example) != before


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_what_init_writes_finds_the_package(installed, tmp_path):
    project = ScratchProject(installed.home / tmp_path.name)
    project.write(f".build-kit/{cinema.BOOK}/slice.json", cinema.book_design())
    project.write(cinema.BOOK_TEST, cinema.deciders(cinema.refuses("Undesigned")))
    project.write(".husky/_/h", "")
    Repo(project.root).git("add", "--all")
    assert installed.run(project.root, installed.launcher, "init")[0] == 0
    kit_runner = CHECKOUT / "tests/tools/kit_runner.cjs"
    for hook in (["sh", ".husky/pre-commit"], ["node", kit_runner, ".build-kit"]):
        code, output, *_ = installed.run(project.root, *hook)
        assert (code, "undesigned-test" in str(output)) == (1, True)


def test_every_command_loads(installed):
    for name in COMMANDS:
        assert installed.run(installed.home, installed.launcher, name, "--help")[0] == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_grammar_is_there(installed, tmp_path, language):
    root = make_project_in(language, tmp_path / "project", 10)
    ours = installed.run(root, installed.launcher, "check")
    assert ours == installed.run(root, installed.wheel, "check")
    assert ours[0] == 1


def test_audit_has_each_grammar_and_query(installed, project):
    for language, check in other_tests.CHECKS.items():
        other_tests.write_tests(project, language, check, check)
    ours = installed.run(project.root, installed.launcher, "audit", "--fail-on", "warning")
    assert ours == installed.run(project.root, installed.wheel, "audit", "--fail-on", "warning")
    assert ours[0] == 1


def test_every_data_file_is_there(installed):
    (bundled,) = installed.home.glob("node_modules/@slicedrift/*/program/_internal/slicedrift")
    (of_wheel,) = installed.home.glob("venv/lib/*/site-packages/slicedrift")
    assert data_files(bundled) == data_files(of_wheel)


def data_files(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder) for file in files if file.suffix not in (".py", ".pyc")}


def test_a_language_model_can_be_asked(installed, example):
    model = Endpoint()
    model.says("Feature: Shifts\n  Scenario: one\n    Given a shift\n    When it is activated\n    Then it is active\n")
    story = ["story", "gherkin", "--title", "Shifts", "--description", "A manager activates a shift."]
    with serving(model.answer_to) as (url, model.requests):
        settings = {"BASE_URL": f"{url}/v1", "MODEL": "scripted", "API_KEY": KEY}
        variables = {f"SLICEDRIFT_LLM_{name}": value for name, value in settings.items()}
        _, output, errors = installed.run(example, installed.launcher, *story, **variables)
    assert (example / "features/shifts.feature").exists(), output + errors


def test_the_story_service_answers(installed, example, tmp_path):
    model = Endpoint()
    model.says("Feature: Shifts\n  Scenario: one\n    Given a shift\n    When it is activated\n    Then it is active\n")
    log_file = tmp_path / "service.log"
    with serving(model.answer_to) as (url, model.requests), log_file.open("wb") as log:
        settings = {"LLM_BASE_URL": f"{url}/v1", "LLM_MODEL": "scripted", "SERVE_TOKEN": TOKEN}
        variables = {f"SLICEDRIFT_{name}": value for name, value in settings.items()}
        with installed.started(example, "story", "serve", "--port", "0", stderr=log, **variables) as process:
            service = Service(process, log_file)
            assert "/script" in service.ask("/openapi.json", method="GET").body["paths"]
            assert service.ask("/gherkin", {"title": "Shifts"}).body["scenarios"] == 1
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130


@pytest.mark.parametrize("libraries", [{}, {"LD_LIBRARY_PATH": "/users/own"}])
def test_git_gets_the_users_environment(installed, example, tmp_path, libraries):
    seen = tmp_path / "seen"
    (tmp_path / "git").write_text(f"#!/bin/sh\n'{program('env')}' > '{seen}'\nexit 1\n")
    (tmp_path / "git").chmod(0o755)
    (example / ".git").mkdir()
    path = f"{tmp_path}{os.pathsep}{installed.environment['PATH']}"
    installed.run(example, installed.launcher, "check", "--since", "main", PATH=path, **libraries)
    variables = dict(line.split("=", 1) for line in seen.read_text().splitlines())
    assert {name: variables[name] for name in variables if name.startswith(("LD_", "_PYI", "SLICEDRIFT"))} == libraries


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_launcher_ends_a_watch(installed, example, sent):
    with installed.started(example, "analyze", "--watch") as process:
        wait_until(lambda: any(example.parents[1].rglob("code-slice.json")))
        process.send_signal(sent)
        assert process.wait(60) == (130 if sent == signal.SIGINT else -sent)
        wait_until(lambda: not working_in(example))


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_cover_that_is_ended_in_mid_test_takes_the_test_out(installed, restaurant, tmp_path, sent, code):
    """After a kill, that is done by a second start of the program."""
    reached = tmp_path / "reached"
    bikes = Bikes(tmp_path / "bikes")
    (bikes.root / "node_modules").symlink_to(restaurant / "node_modules")
    bikes.write(".gitignore", "node_modules\n")
    bikes.git("init")
    bikes.git("config", "user.name", "Test")
    bikes.git("config", "user.email", "test@example.com")
    stall = f"if (process.argv[1].endsWith('.test.ts')) {{ writeFileSync('{reached}', ''); for (;;); }}"
    rule = f"if (data.hours > 24) {{ {stall} throw new Error('Too long'); }}"
    before = bikes.set_up(rule, top="import { writeFileSync } from 'node:fs';").tests()
    with installed.started(bikes.root, "cover") as process:
        wait_until(lambda: reached.exists() or process.poll() is not None)
        assert bikes.tests() != before
        os.killpg(process.pid, sent)  # to the launcher and the program, as a terminal does
        assert process.wait(60) == code
    wait_until(lambda: not working_in(bikes.root))
    assert bikes.tests() == before and bikes.is_clean()


def test_the_launcher_alone_says_what_is_missing(installed, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    assert installed.run(tmp_path, "npm", "install", *OFFLINE, installed.tarballs[0])[0] == 0
    assert installed.run(tmp_path, "npm", "ci", *OFFLINE)[0] == 0  # it asks for no other platform's package
    code, _, errors = installed.run(tmp_path, "node_modules/.bin/slicedrift", "check")
    assert code == 2 and b"Install its tarball" in errors


def test_nothing_is_run_or_fetched_on_install(installed):
    for tarball in installed.tarballs:
        with tarfile.open(tarball) as archive:
            manifest = json.load(archive.extractfile("package/package.json"))
        assert manifest.keys().isdisjoint({"scripts", "dependencies", "optionalDependencies"})


def test_the_demo_of_the_release_workflow(installed):
    subprocess.run([CHECKOUT / "npm/demo.sh", installed.home / "tarballs"], check=True, timeout=120)


def test_the_release_workflow_builds_each_platform():
    matrix = yaml.safe_load(WORKFLOW.read_text())["jobs"]["npm-package"]["strategy"]["matrix"]["include"]
    assert tuple(entry["platform"] for entry in matrix) == PLATFORMS
    subprocess.run([program("actionlint"), WORKFLOW], check=True)
