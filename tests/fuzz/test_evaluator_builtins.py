"""Every built-in, with every kind of value in each place. Chance alone seldom hits the one pair that breaks."""

import os

import pytest

from tests.emmett.reading import read
from tests.fuzz.programs import GRAMMAR

KINDS = [
    *(
        "undefined",
        "null",
        "true",
        "0",
        "-1",
        "2.0",
        "1.5",
        "NaN",
        "Infinity",
        "1e21",
        "''",
        "'1'",
        "'a'",
        "/(a)|/g",
        "u",
        "new Date()",
    ),
    *(
        "[]",
        "[1, 'a']",
        "[[1, 2]]",
        "[...u]",
        "({})",
        "({ length: -1, ...u })",
        "closed",
        "(x) => x",
        "class {}",
        "new Date(0)",
        "new Set([1])",
        "new Map(u)",
    ),
]
FUNCTIONS = [
    *(name for name in GRAMMAR["static"] if name != "import"),
    *(
        f"{holder}.{name}"
        for holder, rule in (
            ("[]", "arrayMethod"),
            ("''", "textMethod"),
            ("new Date(0)", "dateMethod"),
            ("new Map()", "boxMethod"),
        )
        for name in GRAMMAR[rule]
    ),
    *(
        "(1).toFixed",
        "(1).toString",
        "/a/.test",
        "chain.apply",
        "chain.bind",
        "((...all) => new Date(...all))",
        "((...all) => new Map(...all))",
    ),
    *(f"expect({subject}).{matcher}" for subject in ("u", "[u]") for matcher in GRAMMAR["matcher"]),
]
EVERY = 1 if os.environ.get("FUZZ_SECONDS") else 11


@pytest.mark.parametrize("function", FUNCTIONS)
def test_any_arguments(function):
    for this in range(0, len(KINDS), EVERY):
        body = f"""import * as emmett from '@event-driven-io/emmett';
        const kinds = () => [{", ".join(KINDS)}];
        it.each(kinds().map((_, i) => i).filter((i) => i % {EVERY} === {len(function) % EVERY}))('t', (i) => view([]).when([]).then(() => {{
          const self = kinds()[{this}], a = kinds()[i];
          assert.equal(u.a, kinds().map((b) => {function}.call(self, a, b)));
          assert.equal(u.b, kinds().map((b) => `${{{function}.call(self, b, a, self)}}`));
        }}));"""
        assert len(read(body)) > 1
