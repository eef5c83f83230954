"""What the summary of node:test, Vitest, Jest or Mocha says of a run. One command may start several of them."""

import re

_NODE = r"^[#\N{INFORMATION SOURCE}] "
_SOME_PASSED = re.compile(rf"{_NODE}pass [1-9]|^ *Tests:? .*\b[1-9]\d* passed|^ *[1-9]\d* passing", re.MULTILINE)
_NONE_FOUND = re.compile(rf"{_NODE}tests 0|^Could not find '|^(Error: )?No test(s| files) found", re.MULTILINE)
_SOME_SKIPPED = re.compile(rf"{_NODE}pass 0|^ *Tests:? +\d+ (skipped|todo)|^ *0 passing", re.MULTILINE)


def found_no_test(output: str) -> bool:
    return bool(_NONE_FOUND.search(output)) and not _SOME_PASSED.search(output)


def ran_no_test(output: str) -> bool:
    """For a run that did not fail: it found no test, or skipped them all."""
    return bool(_NONE_FOUND.search(output) or _SOME_SKIPPED.search(output)) and not _SOME_PASSED.search(output)
