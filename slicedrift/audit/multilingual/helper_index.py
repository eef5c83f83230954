"""Whether some code checks anything, by itself or through helpers. Helpers are found by name, with no types."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import filterfalse

from slicedrift.audit.multilingual.check_words import only_prepares, sounds_like_check
from slicedrift.audit.multilingual.outlines import FileOutline, OutlinedCall, OutlinedCode
from slicedrift.core.grouping import grouped
from slicedrift.core.names import split_words
from slicedrift.core.paths import base_name, parent

_ITSELF = ("self", "this", "super", "base", "cls")
_BASES_WITH_NO_HELPERS = re.compile(
    r"object|Generic|ABC|(IsolatedAsyncio)?TestCase|(Fun|String|Should|Describe|Behavior|Word|Free|Feature|Expect)Spec"
)

_Helper = tuple[FileOutline, OutlinedCode]


class HelperIndex:
    """The functions in the test code of one language. Other files are read only once a test needs them."""

    def __init__(self, read_all: Callable[[], Sequence[FileOutline]], has_methods: bool) -> None:
        self._read_all = read_all
        self._has_methods = has_methods
        self._words: dict[str, set[str]] = {}

    @cached_property
    def files(self) -> Sequence[FileOutline]:
        return self._read_all()

    @cached_property
    def _by_name(self) -> dict[str, list[_Helper]]:
        return grouped([(file, code) for file in self.files for code in file.functions], lambda one: [one[1].name])

    @cached_property
    def _bases(self) -> dict[str, set[str]]:
        bases: dict[str, set[str]] = {}
        for file in self.files:
            for name, extended in file.bases:
                bases.setdefault(name, set()).update(extended)
        return bases

    def checks_afterwards(self, file: FileOutline, hook: OutlinedCode) -> bool:
        """A teardown also closes servers and fakes. What those assert says nothing of one test."""
        own_calls = [call for call in hook.calls if call.owner in ("", *_ITSELF) or sounds_like_check(call)]
        return self.may_check(file, hook._replace(calls=tuple(own_calls)))

    def may_check(self, file: FileOutline, code: OutlinedCode) -> bool:
        pending = [(file, code)]
        seen = {code}
        for home, caller in pending:
            if caller.checks or any(self._is_check_by_name(home, caller, call) for call in caller.calls):
                return True
            for call in filterfalse(only_prepares, caller.calls):
                helpers = self._called(home, caller, call)
                if not helpers and self._may_be_unseen_helper(home, caller, call):
                    return True
                pending += [helper for helper in helpers if helper[1] not in seen]
                seen.update(helper for _, helper in helpers)
        return False

    def _is_check_by_name(self, file: FileOutline, caller: OutlinedCode, call: OutlinedCall) -> bool:
        """A function of the same file is followed instead, unless it may share its name with a library's assertion."""
        if not sounds_like_check(call):
            return False
        is_method = bool(call.owner) or self._has_methods
        if call.owner not in ("", *_ITSELF) or (is_method and call.name.lower().startswith("assert")):
            return True
        return not any(function.name == call.name and function != caller for function in file.functions)

    def _called(self, file: FileOutline, caller: OutlinedCode, call: OutlinedCall) -> list[_Helper]:
        """All that the call may mean."""
        named = [helper for helper in self._by_name.get(call.name, ()) if helper[1] != caller]
        if call.owner not in ("", *_ITSELF):
            return [helper for helper in named if self._may_be_member(file, call, helper)]
        classes = self._classes_of(caller)
        near = [(home, code) for home, code in named if home is file or not classes.isdisjoint(code.suites)]
        if call.is_only_named:
            return near or [helper for helper in named if _is_function_beside(file, helper)]
        return near or [helper for helper in named if not helper[0].tests or self._is_in_sight(file, helper)]

    def _may_be_member(self, file: FileOutline, call: OutlinedCall, helper: _Helper) -> bool:
        """The code under test and its fakes have methods of the same names, so a name alone is not enough."""
        home, code = helper
        if code.overrides:
            return False
        if _holder_of(helper) in call.owner.split("."):
            return True
        # A name of one word, such as `close` or `invoke`, is most likely a library's.
        is_telling = len(split_words(call.name)) > 1 or parent(home.path) == parent(file.path)
        is_lent = is_telling and not home.tests
        return call.is_statement and (home is file or is_lent or self._is_in_sight(file, helper))

    def _is_in_sight(self, file: FileOutline, helper: _Helper) -> bool:
        """The file names its class or its module, or lies beside it."""
        if file.path not in self._words:
            self._words[file.path] = set(re.findall(r"\w+", file.text))
        return _holder_of(helper) in self._words[file.path] or _is_function_beside(file, helper)

    def _classes_of(self, code: OutlinedCode) -> set[str]:
        """Those around it, and all that they extend."""
        classes = list(code.suites)
        for name in classes:
            classes += self._bases.get(name, set()).difference(classes)
        return set(classes)

    def _may_be_unseen_helper(self, file: FileOutline, caller: OutlinedCode, call: OutlinedCall) -> bool:
        """For a call that leads to no test code. It is either the code under test, or a library's helper."""
        if call.hands_over_test:
            return True
        if not call.is_statement:
            return False
        if (call.owner.partition(".")[0] or call.name) in file.borrowed:
            return True
        is_on_itself = call.owner in _ITSELF or (not call.owner and self._has_methods)
        return is_on_itself and self._extends_unseen_class(caller)

    def _extends_unseen_class(self, code: OutlinedCode) -> bool:
        bases = self._classes_of(code).difference(code.suites)
        return any(base not in self._bases and not _BASES_WITH_NO_HELPERS.fullmatch(base) for base in bases)


def _holder_of(helper: _Helper) -> str:
    """The name of its class, or else of its module."""
    home, code = helper
    return code.suites[-1] if code.suites else base_name(home.path).partition(".")[0]


def _is_function_beside(file: FileOutline, helper: _Helper) -> bool:
    home, code = helper
    return not code.suites and parent(home.path) == parent(file.path)
