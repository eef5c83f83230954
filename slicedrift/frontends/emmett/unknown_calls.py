"""What a call to code that cannot be seen may mean for a test file. Its name is all that there is to go by."""

import re
from functools import lru_cache

from slicedrift.core.names import split_words
from slicedrift.languages.typescript.evaluator.js_values import CALL, Closure, Js, Unknown

_ASSERTION_WORDS = frozenset({"assert", "expect", "verify", "check", "should", "snapshot"})
_SUITE_WORDS = re.compile(r"(suite|test|spec|scenario|case|contract|rule|behaviou?r|behave)s?|describe|it")
_SET_UP_WORDS = re.compile(
    r"config|configure|use|with|set|setup|init|initiali[sz]e|install|register|extend|enable|disable|start|load"
    r"|mock|stub|spy|reset|clear|before|after|should|expect|assert|seed|locale|add|define"
)
_TEST_TOOLS = frozenset({"setup", "database", "db", "server", "container", "containers", "environment", "env", "app"})
"""With one of these, a name such as `setupTestDatabase` is that of a tool, not of a suite."""
_COMPARING_WORDS = frozenset({"equal", "equals", "matches", "same"})
_ABOUT_THE_TEST_ITSELF = ("assertions", "hasAssertions")


def is_named_like_an_assertion(function: Unknown) -> bool:
    """The name may be that of its owner, as in `should(row).eql(…)`. The test's context has some too."""
    if function.name in _ABOUT_THE_TEST_ITSELF:
        return False
    is_called_directly = function.is_imported and CALL not in function.path
    if is_called_directly and not _COMPARING_WORDS.isdisjoint(_words(function.name)):
        return True
    return any(_first_word(step) in _ASSERTION_WORDS for step in function.path if isinstance(step, str))


def may_declare_tests(function: Unknown, arguments: list[Js], is_named_as_a_test: bool) -> bool:
    """For a call that stands alone while a file's tests are collected. In a helper, only its name can say so."""
    if not function.is_imported or _is_a_test_of_another_runner(function, arguments):
        return False
    if is_named_like_a_suite(function):
        return True
    if not is_named_as_a_test or _SET_UP_WORDS.fullmatch(_first_word(_last_name(function))):
        return False
    return CALL not in function.path and not _has_callback(arguments)


def _is_a_test_of_another_runner(function: Unknown, arguments: list[Js]) -> bool:
    """As in AVA or tap. Its body is read, so it hides nothing."""
    if function.path[:1] in (("test",), ("it",)):
        return True
    return _has_callback(arguments) and type(arguments[0]) is str


def _has_callback(arguments: list[Js]) -> bool:
    return any(type(given) is Closure for given in arguments)


def is_named_like_a_suite(function: Unknown) -> bool:
    words = _words(_last_name(function))
    return any(map(_SUITE_WORDS.fullmatch, words)) and _TEST_TOOLS.isdisjoint(words)


def _last_name(function: Unknown) -> str:
    """The last name in its path, which for `suiteFor('rent')(…)` is `suiteFor`."""
    return next((step for step in reversed(function.path) if isinstance(step, str)), "")


def _first_word(name: str) -> str:
    words = _words(name)
    return words[0] if words else ""


@lru_cache(maxsize=1024)  # every link of a query such as `db('tabs').where(…).select()` asks about all before it
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in split_words(name))
