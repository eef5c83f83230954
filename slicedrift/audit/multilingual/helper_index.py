"""Whether some code checks anything, by itself or through helpers. Helpers are found by name, with no types."""

import re
from collections.abc import Iterable

from slicedrift.audit.multilingual.check_words import sounds_like_check
from slicedrift.audit.multilingual.outlines import FileOutline, OutlinedCall, OutlinedCode
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import base_name, parent

_ITSELF = ("self", "this", "super", "base", "cls")
_PLAIN_BASES = re.compile(
    r"object|Generic|ABC|(IsolatedAsyncio)?TestCase|(Fun|String|Should|Describe|Behavior|Word|Free|Feature|Expect|Annotation)Spec"
)
_WORD = re.compile(r"\w+")

_Helper = tuple[FileOutline, OutlinedCode]


class HelperIndex:
    """The functions in the test code of one language."""

    def __init__(self, files: Iterable[FileOutline], has_methods: bool) -> None:
        files = list(files)
        self._has_methods = has_methods
        self._by_name = grouped([(file, code) for file in files for code in file.functions], lambda one: [one[1].name])
        self._bases = grouped([entry for file in files for entry in file.bases], lambda entry: [entry[0]])
        self._words: dict[str, set[str]] = {}

    def may_check(self, file: FileOutline, code: OutlinedCode) -> bool:
        pending = [(file, code)]
        seen = {id(code)}
        for caller_file, caller in pending:
            if caller.checks:
                return True
            for call in caller.calls:
                helpers = self._called(caller_file, caller, call)
                if self._gets_benefit_of_doubt(caller_file, caller, call, helpers):
                    return True
                pending += [helper for helper in helpers if id(helper[1]) not in seen]
                seen.update(id(helper) for _, helper in helpers)
        return False

    def _called(self, file: FileOutline, caller: OutlinedCode, call: OutlinedCall) -> list[_Helper]:
        """All that the call may mean."""
        named = [helper for helper in self._by_name.get(call.name, ()) if helper[1] != caller]
        if call.is_only_named:
            return [helper for helper in named if helper[0] is file or _is_function_beside(file, helper)]
        if call.owner and call.owner not in _ITSELF:
            return [helper for helper in named if self._may_be_member(file, call, helper)]
        classes = self._classes_of(caller)
        near = [(home, code) for home, code in named if home is file or not classes.isdisjoint(code.suites)]
        return near or [helper for helper in named if not helper[0].tests or self._is_in_sight(file, helper)]

    def _may_be_member(self, file: FileOutline, call: OutlinedCall, helper: _Helper) -> bool:
        """The code under test and its fakes have methods of the same names, so a name alone is not enough."""
        home, code = helper
        if code.overrides:
            return False
        return home is file or self._is_in_sight(file, helper) or (call.is_statement and not home.tests)

    def _is_in_sight(self, file: FileOutline, helper: _Helper) -> bool:
        """The file names its class or its module, or lies beside it."""
        home, code = helper
        holder = code.suites[-1] if code.suites else base_name(home.path).partition(".")[0]
        return holder in self._words_of(file) or _is_function_beside(file, helper)

    def _words_of(self, file: FileOutline) -> set[str]:
        if file.path not in self._words:
            self._words[file.path] = set(_WORD.findall(file.text))
        return self._words[file.path]

    def _classes_of(self, code: OutlinedCode) -> set[str]:
        """Those around it, and all that they extend."""
        classes = list(code.suites)
        for name in classes:
            classes += {base for _, bases in self._bases.get(name, ()) for base in bases}.difference(classes)
        return set(classes)

    def _gets_benefit_of_doubt(
        self, file: FileOutline, caller: OutlinedCode, call: OutlinedCall, helpers: list[_Helper]
    ) -> bool:
        """A call that cannot be followed for certain is taken for a check if anything about it suggests one."""
        is_on_itself = call.owner in _ITSELF or (not call.owner and self._has_methods)
        is_followed = (is_on_itself or not call.owner) and any(home is file for home, _ in helpers)
        if sounds_like_check(call):
            return not is_followed or call.name.lower().startswith("assert")
        if helpers or call.is_only_named:
            return False
        if call.hands_over_test:
            return True
        if not call.is_statement:
            return False
        if (call.owner.partition(".")[0] or call.name) in file.borrowed:
            return True
        return is_on_itself and self._extends_unseen_class(caller)

    def _extends_unseen_class(self, code: OutlinedCode) -> bool:
        bases = self._classes_of(code).difference(code.suites)
        return any(base not in self._bases and not _PLAIN_BASES.fullmatch(base) for base in bases)


def _is_function_beside(file: FileOutline, helper: _Helper) -> bool:
    home, code = helper
    return not code.suites and parent(home.path) == parent(file.path)
