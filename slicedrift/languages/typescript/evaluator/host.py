"""What the evaluator asks of the code that uses it."""

from typing import Protocol

from slicedrift.languages.typescript.evaluator.js_values import Js, Unknown


class Host(Protocol):
    """The user of an interpreter, which adds its own globals and stand-ins for packages to the language."""

    def global_named(self, name: str) -> Js:
        """A global's value, or MISSING."""

    def may_provide(self, name: str) -> bool:
        """Whether `imported` could answer for this name."""

    def imported(self, package: str, name: str, from_source: bool) -> Js:
        """A stand-in for a package's export, or MISSING. With `from_source`, the real one could be read instead."""

    def is_read_by_itself(self, path: str) -> bool:
        """Whether an import of this file for its effects alone can be passed over."""

    def intercept(self, name: str, arguments: list[Js]) -> Js:
        """The result of a call to a function of this name, or MISSING to let the call go ahead."""

    def called_unseen(self, function: Unknown, arguments: list[Js]) -> None:
        """A function was called whose code cannot be seen, so whatever it does is lost."""

    def leaves_arguments_alone(self, function: Unknown) -> bool:
        """Whether such a function is known not to change what it is given."""

    def mark_for(self, name: str, arguments: list[Js]) -> str | None:
        """A step for the path of such a function's result, by which the host will know the result again.

        A template with an unknown value in it counts as a call without a name, on the list of its pieces.
        """
