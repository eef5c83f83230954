"""The rules of `audit`, each as name, severity, meaning, example and fix."""

from slicedrift.core.findings import Severity

AUDIT_RULES = (
    (
        "unfinished-chain",
        Severity.ERROR,
        "A given/when chain calls no `then…`, so nothing is checked.",
        "given([rented]).when(returnBike);",
        "End the chain with then, thenThrows or thenNothingHappened.",
    ),
    (
        "unawaited-check",
        Severity.ERROR,
        "A test does not wait for an asynchronous chain or assertion. "
        "It is only a warning under node:test, which still fails the file.",
        "A projection's given(…).when(…).then(…) stands alone in the test's body.",
        "Await it, or return it.",
    ),
    (
        "uncalled-callback",
        Severity.ERROR,
        "A decider's `then` is given a callback, which Emmett calls only from 0.43.0-beta.23 on.",
        ".then((events) => expect(events[0].data.fee).toBe(9)) passes with any one event under Emmett 0.42.",
        "Pass the expected events, or upgrade Emmett to 0.43.0-beta.23 or later.",
    ),
    (
        "idle-assertion",
        Severity.ERROR,
        "An assertion is built and never run, or it cannot fail.",
        "expect(fee === 9); or .then(() => expectPongoDocuments.fromCollection('bikes').withId(id).toExist())",
        "Call a matcher on expect(…). Pass Emmett's document checks straight to then, with no function around them. "
        "Give Emmett's assertRejects a check that only the expected error passes.",
    ),
    (
        "no-assertion",
        Severity.ERROR,
        "A test, or the callback of its chain, asserts nothing. "
        "It is only a warning for a plain test that runs some code, and so still fails if that throws.",
        ".then(async ({ pool }) => { await pool.execute.query(rows); })",
        "Assert on the result. If not throwing is the point, say so in the title.",
    ),
    (
        "focused-test",
        Severity.ERROR,
        "A test or suite is marked `only`, so the others do not run. "
        "It is only a warning under node:test, or while the file has no other test.",
        "it.only('spec: too long', …)",
        "Remove the mark.",
    ),
    (
        "low-score",
        Severity.ERROR,
        "A test file scores less than `audit --min-score` asks for.",
        "With --min-score 80, a file scores 65.",
        "Take the next steps that `slicedrift audit` lists for the file.",
    ),
    (
        "unchecked-value",
        Severity.WARNING,
        "An expected event holds a Date, Map or Set, whose content Emmett does not compare.",
        ".then({ type: 'BikeRented', data: { at: new Date('2026-04-15') } }) passes with any date.",
        "Assert on that field of decide's result, or keep it in the event as text, a number or a plain object.",
    ),
    (
        "empty-expectation",
        Severity.WARNING,
        "An expected event holds an empty object or list, which Emmett matches with any other.",
        ".then({ type: 'BikeRented', data: {} }) passes with any data.",
        "Name the expected values. To show that something is empty, assert on decide's result.",
    ),
    (
        "repeated-expectation",
        Severity.WARNING,
        "One actual event can satisfy two expected ones, so another goes unchecked.",
        ".then([rented, rented]) passes when the result is [rented, locked].",
        "Tell the expected events apart by a value, or compare decide's whole result.",
    ),
    (
        "any-error",
        Severity.WARNING,
        "A test expects an error, and does not say which.",
        ".thenThrows() passes on a TypeError, or when the database is down.",
        "Name the error's own class, or check its message.",
    ),
    (
        "vague-matcher",
        Severity.WARNING,
        "All of a test's assertions are vague, such as toBeTruthy, toBeFalsy, toBeDefined, toContain or assert.ok.",
        "expect(rental).toBeDefined() is the test's only check.",
        "Compare with the exact value.",
    ),
    (
        "duplicate-test",
        Severity.WARNING,
        "A test has the same code or title as another in its suite.",
        "'too long' was copied to 'too short', and its hours were not changed.",
        "Make it test what its title says, give it a title of its own, or delete it.",
    ),
)
