"""What a call to code that cannot be seen may mean for a test file. Its name is all that there is to go by."""

import re

from slicedrift.core.names import split_words
from slicedrift.typescript.values import CALL, Function, Js, Unknown

_ASSERTION_WORDS = frozenset({"assert", "expect", "verify", "check", "should", "snapshot"})
_SUITE_WORDS = re.compile(r"(suite|test|spec|scenario|case|contract|rule|behaviou?r|behave)s?|describe|it")
_SET_UP_WORDS = re.compile(
    r"config|configure|use|with|set|setup|init|initiali[sz]e|install|register|extend|enable|disable|start|load"
    r"|mock|stub|spy|reset|clear|before|after|should|expect|assert"
)
_ABOUT_THE_TEST_ITSELF = ("assertions", "hasAssertions")


def is_named_like_an_assertion(function: Unknown) -> bool:
    """The name may be that of its owner, as in `should(row).eql(…)`. The test's context has some too."""
    if function.name in _ABOUT_THE_TEST_ITSELF:
        return False
    names = [step for step in function.path if isinstance(step, str)]
    return any(word in _ASSERTION_WORDS for name in names for word in _words(name)[:1])


def may_declare_tests(function: Unknown, arguments: list[Js]) -> bool:
    """For a call that stands alone while a file's tests are collected. A callback is read, so it hides nothing."""
    if not function.is_imported or CALL in function.path:
        return False
    if any(isinstance(given, Function) and given.name != "given" for given in arguments):
        return False
    return not any(_SET_UP_WORDS.fullmatch(word) for word in _words(function.name)[:1])


def is_named_like_a_suite(function: Unknown) -> bool:
    return any(map(_SUITE_WORDS.fullmatch, _words(function.name)))


def _words(name: str) -> list[str]:
    return [word.lower() for word in split_words(name)]
