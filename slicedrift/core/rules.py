"""The catalogue of rules. `explain`, the settings and the reports all draw on it."""

from typing import NamedTuple

from slicedrift.core.audit_rules import AUDIT_RULES
from slicedrift.core.findings import Severity
from slicedrift.core.source_rules import BREAKING_RULES, SOURCE_RULES


class Rule(NamedTuple):
    """The name, default severity and help text of one kind of finding."""

    name: str
    severity: Severity
    meaning: str
    example: str
    fix: str

    @property
    def summary(self) -> str:
        return self.meaning.split(". ")[0].rstrip(".") + "."


_CATALOGUE = (
    Rule(
        "undesigned-test",
        Severity.ERROR,
        "A test has a scenario that the design lacks. It goes into code-slice.json.",
        "The test 'unknown shift' expects an error, and the slice's only spec is the happy path.",
        "Add the spec to the board and export the slice again. If the design has it under another title, "
        "pin the test with `// @spec <id>`.",
    ),
    Rule(
        "changed-spec",
        Severity.ERROR,
        "A test departs from its spec: other steps, or another result from the same input. "
        "It goes into code-slice.json.",
        "Both rent a bike for 2 hours. The design expects a fee of 9, the test 7.5.",
        "Decide which side is right, and change the other.",
    ),
    Rule(
        "undesigned-slice",
        Severity.ERROR,
        "Tests belong to a slice that has no slice.json. All their scenarios go into code-slice.json.",
        "LockBike.test.ts tests the command LockBike, and no slice has that name or owns that command.",
        "Design and export the slice, or name an existing one with `// @slice <id or title>`.",
    ),
    Rule(
        "broken-file",
        Severity.ERROR,
        "A file cannot be read or written. The slices that depend on it are left as they are, and the run exits 2.",
        "A slice.json holds a merge conflict.",
        "Mend what the message names, then run again.",
    ),
    Rule(
        "ambiguous-slice",
        Severity.ERROR,
        "A test fits several slices. They are left as they are, and the run exits 2.",
        "The contexts Rentals and Company Fleet both have a slice called Rent Bike.",
        "Put `// @slice <id>` at the top of the test file, or move it into a folder named after the context.",
    ),
    Rule(
        "untested-spec",
        Severity.WARNING,
        "A spec has no test. It is only a note while the slice has no test at all and is not Done or Review.",
        "The design has the spec 'too long', and no test has its title or its steps and values.",
        "Write the test, pin an existing one with `// @spec <id>`, or remove the spec from the board.",
    ),
    Rule(
        "unknown-element",
        Severity.WARNING,
        "A test uses a command or event that is nowhere in the model.",
        "The test says BikeRentd, and the model has Bike rented.",
        "Use one name on both sides, or add the element to the board.",
    ),
    Rule(
        "unknown-field",
        Severity.WARNING,
        "A command or event in a test has a field that its element lacks.",
        "The test gives RentBike the field minutes, and the element has only bikeId and hours.",
        "Add the field to the element, or rename it in the code.",
    ),
    Rule(
        "missing-field",
        Severity.WARNING,
        "A command or given event in a test lacks a field of its element. "
        "Optional, generated and technical fields are never missing, and an expected event may leave fields out.",
        "The element Rent Bike has the field hours, and the test's command does not.",
        "Set the field in the test, or mark it as optional on the board.",
    ),
    Rule(
        "field-type",
        Severity.WARNING,
        "A value in a test is of another family (text, number, boolean, list) than its field's type.",
        "The field hours is an Int, and the test passes true.",
        "Correct the value in the test, or the type on the board.",
    ),
    Rule(
        "step-order",
        Severity.WARNING,
        "A test follows the order in which slice.json lists the steps, but their `index` says otherwise.",
        "The board shows Registered, then Rented. The export lists them the other way round, and so does the test.",
        "Reorder the test's events to match the board.",
    ),
    Rule(
        "other-error",
        Severity.WARNING,
        "A test's error shares no telling word with its spec's error text or title, or is worded as another spec's.",
        "The design says 'Bike is already rented', and the test checks for 'Payment declined'.",
        "Check that both mean the same rule, and word them alike.",
    ),
    Rule(
        "other-result",
        Severity.WARNING,
        "A test expects another number or boolean than its spec, and their inputs differ in text alone.",
        "Both rent a bike for 2 hours, the design to Ada and the test to Bob. The design's fee is 9, the test's 7.5.",
        "Use the design's examples in the test. If the results still differ, one side is wrong.",
    ),
    Rule(
        "unsupported-tests",
        Severity.WARNING,
        "The project has tests in a language that is not read. A slice with such tests gets no `untested-spec`.",
        "rent_bike_test.go tests the slice Rent Bike.",
        "Compare those tests with the design yourself, or set the rule to `off`.",
    ),
    Rule(
        "unreadable-test",
        Severity.WARNING,
        "A test's steps, or one of its assertions, cannot be worked out without running it. "
        "It counts as unverified, and keeps its entry in code-slice.json.",
        "given(await loadHistory()) takes its events from a database.",
        "Build the events in the test, or in a fixture file of the project.",
    ),
    Rule(
        "incomplete-design",
        Severity.ERROR,
        "A slice.json is a stub, with no specifications or elements, so the slice is not judged. "
        "It is only a warning while the slice has no test.",
        "The export holds only id, title and status.",
        "Export the slice again, in full.",
    ),
    Rule(
        "stale-pin",
        Severity.WARNING,
        "A `@spec` or `@slice` comment, a .slice.json or an alias names something that the model lacks. "
        "It is disregarded.",
        "`// @spec 3458764` names a spec that was deleted from the board.",
        "Correct the pin, or remove it.",
    ),
    Rule(
        "stale-code-slice",
        Severity.WARNING,
        "A code-slice.json is out of date: `analyze` would change or remove it. Only `check` reports this.",
        "The design has caught up, and the code-slice.json is still there.",
        "Run `slicedrift analyze`, and commit the result.",
    ),
    Rule(
        "stale-baseline",
        Severity.WARNING,
        "An entry of slicedrift.baseline no longer applies. Only `check` on a whole project reports this.",
        "A test that was accepted as undesigned has a spec now.",
        "Run `slicedrift check --prune-baseline`.",
    ),
    Rule(
        "other-title",
        Severity.NOTE,
        "A test is in sync with a spec that has another title.",
        "The spec 'Too short' and the test 'zero hours' have the same steps and values.",
        "Give both one title, or pin the test with `// @spec <id>`.",
    ),
    Rule(
        "other-values",
        Severity.NOTE,
        "A test is in sync with its spec, but uses other example values.",
        "The spec rents for 4 hours, the test for 2.",
        "Use the design's examples in the test, if they matter.",
    ),
    Rule(
        "skipped-test",
        Severity.NOTE,
        "A test is skipped, todo, expected to fail or left out by `.only`, so it covers no spec; or it may be skipped.",
        "it.skip('spec: too long', …)",
        "Switch the test on, or delete it.",
    ),
    Rule(
        "stale-index",
        Severity.NOTE,
        "A slice.json is a leftover copy: another file with its id is the design.",
        "A slice was renamed on the board, and the export left its old folder behind.",
        "Delete the leftover folder.",
    ),
)

RULES = {rule.name: rule for rule in (*_CATALOGUE, *map(Rule._make, (*SOURCE_RULES, *BREAKING_RULES, *AUDIT_RULES)))}
ABOUT_SOURCE = frozenset(name for name, *_ in SOURCE_RULES)
ABOUT_STORED_EVENTS = frozenset(name for name, *_ in BREAKING_RULES)
UNJUDGED = frozenset({"broken-file", "ambiguous-slice"})
"""Findings of these rules mean that some input could not be judged."""
