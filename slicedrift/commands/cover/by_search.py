"""A decider as a target: its tests are proposed by the search."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from slicedrift.codegen.compiling import type_errors
from slicedrift.commands.cover import specs
from slicedrift.commands.cover.briefing import Workshop, brief_for
from slicedrift.commands.cover.coverage import Coverage
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.finds import Find, result_of
from slicedrift.commands.cover.journal import Status
from slicedrift.commands.cover.recording import Recorder
from slicedrift.commands.cover.searcher import Lost
from slicedrift.commands.cover.shapes import Json
from slicedrift.commands.cover.targets import Proposal, Skipped
from slicedrift.core.paths import relative
from slicedrift.core.text import shorten
from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import CannotRun

_SEARCH_SECONDS = 60
_SHRINK_SECONDS = 120
_MOST_HELPERS = 12
_REFUSAL = {"kind": "error", "name": "", "key": "message", "text": ""}
"""Stands in for a bug's outcome, so that its input can be compiled."""


class SearchedDecider:
    def __init__(self, shop: Workshop, decider: Decider) -> None:
        self._shop, self._decider = shop, decider
        self.file, self.files = decider.file, decider.files
        self._bugs: list[Proposal] = []
        self._notes: list[Proposal] = []
        """What was found, but makes neither a test nor a bug."""
        self._finds: list[Find] | None = None
        self._plain: dict[str, Json] = {}
        self._type_errors: dict[str, str] = {}
        self._last: Find | None = None

    def propose(self, coverage: Coverage, is_tried: Callable[[str], bool], seconds: float) -> Proposal | None:
        if self._finds is None:
            self._finds = self._search(coverage, min(seconds, _SEARCH_SECONDS))
        if bug := next((bug for bug in self._bugs if not is_tried(bug.code_path)), None):
            return bug
        self._finds = [
            find for find in self._finds if not is_tried(find.code_path) and find.points - self._shop.reached
        ]
        if not self._finds or coverage.tally(self.files).percent == 100:
            return next((note for note in self._notes if not is_tried(note.code_path)), None)
        find = self._last = self._finds.pop(0)
        if not find.is_steady:
            return Proposal(
                find.code_path, None, Status.FLAKY, f"its outcome turns on the clock or on chance: {find.story}"
            )
        if error := self._type_errors.get(find.code_path):
            return Proposal(find.code_path, None, Status.TEST_FAILED, f"it does not compile: {error}")
        return Proposal(find.code_path, self._recorder().add(find, self._plain))

    def _recorder(self) -> Recorder:
        return Recorder(self._shop.code, self._shop.judgement, self._shop.words, self._decider)

    def kept(self) -> None:
        self._shop.reached.update(self._last.points if self._last else ())

    def _cast(self) -> list[Decider]:
        """The decider, and the others that may emit what it hears, or what those hear."""
        shop, cast = self._shop, [self._decider]
        for listener in cast:
            quoted = [f"{quote}{name}{quote}" for name in shop.words.events[listener] for quote in "'\""]
            for other, commands in shop.words.commands.items():
                if (
                    commands
                    and other not in cast
                    and len(cast) <= _MOST_HELPERS
                    and any(name in shop.code.text(other.file) for name in quoted)
                ):
                    cast.append(other)
        problems = shop.searcher.load(cast)
        if self._decider in problems:
            raise Skipped(f"it cannot be loaded: {problems[self._decider]}")
        return [decider for decider in cast if decider not in problems]

    def _search(self, coverage: Coverage, seconds: float) -> list[Find]:
        shop = self._shop
        if not shop.words.commands[self._decider]:
            raise Skipped("no type, test or design says what its commands look like")
        for is_guarded in (False, True):
            brief = brief_for(shop, self._cast(), coverage)
            try:
                answer = shop.searcher.ask(
                    "search", seconds + _SHRINK_SECONDS, **brief.json, seconds=seconds, isGuarded=is_guarded
                )
                break
            except CannotRun as reason:
                if is_guarded and isinstance(reason, Lost) and reason.trying:
                    answer = {"finds": [{**reason.trying, "outcome": {"kind": "hang"}}], "specs": []}
                elif is_guarded or not isinstance(reason, Lost):
                    raise Skipped(str(reason)) from None
        self._plain = brief.json["plain"]
        finds = [self._find(found) for found in answer["finds"]]
        self._type_errors = self._type_check([find for find in finds if find.is_steady and not find.shares_path])
        for find in (find for find in finds if find.is_bug):
            said = f"{result_of(find.outcome)}; {find.story}"
            if doubt := self._doubt_of(find):
                self._notes.append(Proposal(find.code_path, None, Status.TEST_FAILED, f"{doubt}: {said}", False))
            else:
                remark = " (no decider here was seen to produce this history)" * find.is_invented
                self._bugs.append(Proposal(find.code_path, reason=said + remark))
        for seed, said in zip(brief.seeds, answer["specs"], strict=False):
            first = Find(
                seed.given,
                seed.when,
                said["outcomes"][0],
                f"{seed.verdict.slice.file} {seed.spec.title} ({seed.spec.id})",
            )
            if not first.is_bug and specs.is_contradicted(seed, said["outcomes"]):
                sides = f"expects {specs.expected_by(seed.spec)}, and the code gives {result_of(first.outcome)}"
                self._bugs.append(Proposal(first.code_path, reason=f"the spec {sides}; {first.story}"))
                finds = [find for find in finds if not _enshrines(find, first, set(said["points"]))]
        for find in (find for find in finds if find.shares_path and find.is_steady):
            said = f"a rule with no branch of its own: {result_of(find.outcome)}; {find.story}"
            self._notes.append(Proposal(find.code_path, None, Status.NO_GAIN, said, False))
        return [find for find in finds if not find.is_bug and not find.shares_path]

    def _doubt_of(self, bug: Find) -> str | None:
        """Why the input, and not the code, may be at fault."""
        if guessed := [name for message in (bug.when, *bug.given) for name in self._shop.words.guesses(message)]:
            return f"it fails on guessed values, as no type or test describes {', '.join(dict.fromkeys(guessed))}"
        if error := self._type_errors.get(bug.code_path):
            return f"it fails on an input that does not compile ({error})"
        return None

    def _find(self, found: dict[str, Any]) -> Find:
        code, place, outcome = self._shop.code, found.get("place"), found["outcome"]
        code_path = f"{self.file} {found['when']['type']}: {outcome['kind']}"
        if place:
            path = relative(Path(place["file"]), code.project.root)
            line = "".join(code.text(path).split("\n")[place["line"] - 1 : place["line"]])
            column = f":{place['column']}" if "column" in place else ""
            way = "passing by " if place.get("isPassedBy") else ""
            code_path = f"{path}:{place['line']}{column} {way}{shorten(line.strip(), 100)}"
        points = frozenset(found.get("points", ()))
        return Find(
            found["given"],
            found["when"],
            outcome,
            code_path,
            points,
            found.get("isSteady", True),
            found.get("isInvented", False),
            found.get("sharesPath", False),
        )

    def _type_check(self, finds: list[Find]) -> dict[str, str]:
        """All at once, as tsc takes longer than the suite. The first error of each, by its code path."""
        shop, recorder, tests = self._shop, self._recorder(), {}
        if not recorder.style.is_typed or not finds:
            return {}
        try:
            for find in finds:
                test = recorder.add(find._replace(outcome=_REFUSAL) if find.is_bug else find, self._plain)
                shop.worktree.try_out(test.path, test.content)
                tests[test.path, test.title] = find.code_path
            errors = type_errors(shop.code, sorted({path for path, _ in tests}))
            sources = Codebase(shop.code.project).sources
            return {
                tests[path, one.title]: message
                for path, own in errors.items()
                for one in read_test_file(sources, path).scenarios
                for line, message in reversed(own)
                if (path, one.title) in tests and one.line <= line <= one.end_line
            }
        except CannotRun:
            return {}  # a project without TypeScript has no types to break
        finally:
            shop.worktree.undo()


def _enshrines(find: Find, wrong: Find, points: set[str]) -> bool:
    """Whether it takes the path by which the code contradicts a spec."""
    kinds = [
        (one.when["type"], one.outcome.get("text"), [e["type"] for e in one.outcome.get("events", ())])
        for one in (find, wrong)
    ]
    return kinds[0] == kinds[1] and not find.points.isdisjoint(points)
