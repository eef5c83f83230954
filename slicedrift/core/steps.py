"""Given/when/then, as read from a design (a spec) and from a test (a scenario)."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.values import Data

MAX_STEPS = 1000
"""In one `given`, `when` or `then` of a test."""
NO_ERROR_TEXT = "Error-Case"
"""The name of an error step that has no text, code or class."""
UNRESOLVED = ""
"""Among a test file's imports: one that leads to no file of the project."""


class Kind(StrEnum):
    """What a step or an element is."""

    EVENT = "EVENT"
    COMMAND = "COMMAND"
    READMODEL = "READMODEL"
    ERROR = "ERROR"


class Mark(StrEnum):
    """Why a field's example is not compared with a test's value."""

    KEY = "key"
    """An `idAttribute`."""
    IDENTIFIER = "identifier"
    GENERATED = "generated"


Marks = Mapping[str, Mark]
"""By the field's name key. That of a subfield follows its parent's and a dot."""
NO_MARKS: Marks = {}


class Step(NamedTuple):
    """One event, command, read model or error in a spec or a scenario."""

    kind: Kind
    name: str
    """For an error: its text or code, else its class, else `NO_ERROR_TEXT`. A test may leave a read model's empty."""
    data: Data
    element_id: str | None = None
    """Design only: the element that the step refers to."""
    marks: Marks = NO_MARKS
    """Design only: the fields that are not compared."""
    partial: bool = False
    """Test only: the data may have more fields than could be read, or a read model more rows than are asked for."""
    metadata: tuple[str, ...] = ()
    """Test only: the names in the step's metadata."""
    rows: tuple[Data, ...] = ()
    """Read model only: every row. `data` is the first."""
    empty: bool | None = None
    """Read model only: True for no row, False for some, None where it is not said."""
    texts: tuple[str, ...] = ()
    """Error only: the texts and codes that the error is said to have."""
    error_classes: tuple[str, ...] = ()
    """Error only: the classes that the test expects."""
    row_count: int | None = None
    """Read model only: the exact number of rows, where it is said."""
    counted_as_field: Data | None = None
    """Read model only: the attribute whose items were counted as rows. It holds none if it is a field of the design."""

    def with_rows(self, rows: tuple[Data, ...], is_counted: bool = True) -> "Step":
        """`is_counted` says that there are no others."""
        return self._replace(data=rows[0], rows=rows, empty=False, row_count=len(rows) if is_counted else None)

    def without_rows(self, empty: bool | None = None, row_count: int | None = None) -> "Step":
        """A read model of which no values are said."""
        return self._replace(data={}, rows=(), empty=empty, row_count=row_count)


Steps = tuple[Step, ...]


def error_in(outcome: Steps) -> Step | None:
    return outcome[0] if outcome and outcome[0].kind is Kind.ERROR else None


def as_one_read_model(views: Steps) -> Step:
    """Several read-model steps are the rows of one."""
    if any(view.empty for view in views):
        return views[0].without_rows(empty=True)
    rows = tuple(row for view in views for row in view.rows)
    if not rows:
        return views[0]
    return views[0].with_rows(rows, is_counted=all(view.row_count for view in views))


class Spec(NamedTuple):
    """A given/when/then in a design."""

    id: str
    title: str
    given: Steps
    when: Steps
    then: Steps
    inputs_as_saved: Steps | None = None
    """Given and when in the file's array order, where their numbering says otherwise."""
    line: int | None = None
    beats: Steps = ()
    """Only for a view's spec in several rows: the short storyline that leads up to its last row."""


class Storyline(NamedTuple):
    """A sequence of steps in a design. Each stretch of it can be tested like a spec."""

    id: str
    title: str
    beats: Steps


class Style(StrEnum):
    """What a scenario tests."""

    DECIDER = "decider"
    WORKFLOW = "workflow"
    VIEW = "view"
    OTHER = "other"
    """A test in which no given/when/then was found."""


class Scenario(NamedTuple):
    """A given/when/then read from a test. A test that has none is a scenario too, with the style `OTHER`."""

    title: str
    file: str
    line: int
    end_line: int
    """The test's last line."""
    suites: tuple[str, ...]
    """The `describe` titles around it, outermost first."""
    style: Style
    given: Steps = ()
    when: Steps = ()
    """Empty for a view: all its events are in `given`."""
    then: Steps = ()
    projection: str | None = None
    """For a view: the name of its projection in the code, if it has one. It helps to find the slice."""
    slice_pin: str | None = None
    """What follows `@slice` in its comment: an id or a title."""
    spec_pin: str | None = None
    """What follows `@spec`."""
    skipped: bool = False
    """It does not run, so it covers no spec and is no drift."""
    ignored: str | None = None
    """The reason in its `slicedrift-ignore` comment."""
    problem: str | None = None
    """Why it could not be read in full."""
    hides_tests: bool = False
    """It stands for tests whose number or titles are not known."""
    expected_to_fail: bool = False
    """Why it is `skipped`: the runner expects it to fail."""
    may_be_skipped: bool = False
    """It is skipped on a condition that is known only at run time, and counts as running."""
    left_out: bool = False
    """An `.only` in its file leaves it out. It covers no spec, and its drift stays."""
    unread_assertion: str | None = None
    """Why one of its assertions is not understood. Its steps are known, but it is never in sync."""
    further_titles: tuple[str, ...] = ()
    """For pairing only, such as the first line of its docstring."""
    names: tuple[str, ...] = ()
    """Those of its function and its classes, where they serve as titles. They are compared on letters and digits."""
    is_pinned_by_link: bool = False
    """Its `spec_pin` is the id in a link to the board, which may as well lead to its slice or to any note."""
    may_be_of_no_known_style: bool = False
    """Its language has given/when/then in forms that are not read. So even as a plain test it can cover a spec."""

    @property
    def steps(self) -> Steps:
        return self.given + self.when + self.then

    @property
    def counts(self) -> bool:
        """It is neither skipped nor ignored."""
        return not self.skipped and self.ignored is None

    @property
    def is_plain(self) -> bool:
        """A test that is no scenario, and does not claim to be one."""
        return self.style is Style.OTHER and self.problem is None


class TestFile(NamedTuple):
    """What a front end read from one test file."""

    path: str
    scenarios: tuple[Scenario, ...]
    broken: BrokenFile | None = None
    slice_pins: tuple[str, ...] = ()
    """Only where it is broken: what its `@slice` comments name."""
    opens_with_pin: bool = False
    """Only where it is broken: a `@slice` comment stands above its first test, and so places all of them."""
    imports: frozenset[str] = frozenset()
    """The other files that its reading depends on."""
    is_helper: bool = False
    """It only lies in a test folder, and declares no test."""
    shared_imports: frozenset[frozenset[str]] = frozenset()
    """More files that its reading depends on, in large sets that many test files share: those behind a barrel."""
