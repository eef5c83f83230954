"""What assertions say of values that only a run would know: for JUnit, AssertJ, Kotest, pytest and unittest."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    ITEM,
    BoundLambda,
    Evaluated,
    Items,
    Opaque,
    Passed,
    StandIn,
    passed,
    why_unknown,
)


class Relation(Enum):
    """What is said of a subject."""

    EQUALS = auto()
    CONTAINS = auto()
    INSTANCE_OF = auto()
    SIZE = auto()
    PRESENT = auto()
    FALSY = auto()
    """Python's `not`: it is empty, or false, or zero."""
    NO_VALUE = auto()
    """It is understood, and gives no value, as a negation or an order does."""
    NOT_UNDERSTOOD = auto()


class Asserted(NamedTuple):
    """One thing that a test holds to be true."""

    subject: Evaluated
    relation: Relation
    other: Evaluated = None


_SIZES = ("len", "size", "length", "count")
_EQUALITIES = ("==", "===", "is", "equals")
_CONTAINING = ("contains", "startsWith", "endsWith", "startswith", "endswith", "match")
_EQUAL_ASSERTIONS = ("assertEquals", "assertEqual", "assertSame", "assertIterableEquals", "assertListEqual")
_WITHOUT_VALUE = ("assertNot", "assertGreater", "assertLess", "isNot", "doesNot", "isGreater", "isLess", "isBetween")
_WAITING = ("untilAsserted", "assertAll", "assertSoftly")
_FLUENT: dict[str, Relation] = {
    **dict.fromkeys(("isEqualTo", "isSameAs", "isEqualByComparingTo", "hasValue", "shouldBe"), Relation.EQUALS),
    **dict.fromkeys(("hasMessage", "hasMessageContaining", "hasMessageStartingWith"), Relation.CONTAINS),
    **dict.fromkeys(("hasMessageEndingWith", "hasRootCauseMessage", "hasMessageMatching"), Relation.CONTAINS),
    **dict.fromkeys(("contains", "containsIgnoringCase", "startsWith", "shouldContain"), Relation.CONTAINS),
    **dict.fromkeys(("isInstanceOf", "isExactlyInstanceOf", "hasRootCauseInstanceOf"), Relation.INSTANCE_OF),
    **dict.fromkeys(("hasSize", "shouldHaveSize"), Relation.SIZE),
}
_FLUENT_WITHOUT_ARGUMENT: dict[str, tuple[Relation, Evaluated]] = {
    **dict.fromkeys(("isNotNull", "isPresent", "isNotEmpty"), (Relation.PRESENT, None)),
    **dict.fromkeys(("isEmpty", "isNotPresent"), (Relation.SIZE, 0)),
    "isNull": (Relation.EQUALS, None),
    "isTrue": (Relation.EQUALS, True),
    "isFalse": (Relation.EQUALS, False),
    "isZero": (Relation.EQUALS, 0),
}
_WHOLE_LISTS = ("containsExactly", "containsExactlyInAnyOrder", "containsOnly")
_KEEPS_THE_SUBJECT = ("as", "describedAs", "withFailMessage", "usingRecursiveComparison", "cause", "rootCause", "get")


class AssertionLog:
    """Collects the assertions of one test."""

    def __init__(self, run: Evaluator) -> None:
        self._run = run
        self.entries: list[Asserted] = []

    def add(self, subject: Evaluated, relation: Relation, other: Evaluated = None) -> None:
        if not why_unknown(subject):
            return  # it is about the test's own values
        if self._run.doubt:
            relation, other = Relation.NOT_UNDERSTOOD, self._run.doubt
        elif relation is Relation.EQUALS and type(other) is int and getattr(subject, "name", "") in _SIZES:
            relation, subject = _size_or_field(subject)
        self.entries.append(Asserted(subject, relation, other))

    def add_equality(self, first: Evaluated, second: Evaluated) -> None:
        """Frameworks, and the people who use them, disagree on which of the two is the expected one."""
        if _depth(second) > _depth(first):
            first, second = second, first
        self.add(first, Relation.EQUALS, second)

    def add_truth(self, value: Evaluated, otherwise: Relation = Relation.NO_VALUE) -> None:
        """`otherwise` is what holds of a value that no known operator gave."""
        if not isinstance(value, Opaque):
            return
        operands = _operands(value)
        if value.name in _EQUALITIES and len(operands) == 2:
            self.add_equality(*operands)
        elif value.name == "and":
            for operand in operands:
                self.add_truth(operand, otherwise)
        elif stated := _stated_by(value.name, operands):
            self.add(*stated)
        else:
            self.add(value, otherwise, True)

    def answer(self, call: Opaque) -> Evaluated:
        """ABSENT for a call that is no assertion."""
        assert call.arguments is not None
        name, values = call.name, call.arguments.values
        if name == "assertThat" and len(values) == 1:
            return _FluentAssertion(self._run, self, values[0])
        if name.startswith("should") and call.owner is not None:
            return _FluentAssertion(self._run, self, call.owner).call(name, call.arguments)
        if name in _WAITING:
            return [self._run.call(block, passed()) for block in values if isinstance(block, BoundLambda)]
        if not name.startswith("assert") or any(isinstance(value, BoundLambda) for value in values):
            return ABSENT
        self._add_plain_assertion(name, values)
        return None

    def _add_plain_assertion(self, name: str, values: list[Evaluated]) -> None:
        subject = max(values, key=_depth, default=None)
        others = [value for value in values if value is not subject]
        if name in _EQUAL_ASSERTIONS and others:
            # A third argument is a message. JUnit 4 has it first, and the others last.
            is_last = values[-1] is subject
            self.add(subject, Relation.EQUALS, others[-1 if is_last else 0])
        elif name == "assertTrue":
            self.add_truth(subject, Relation.EQUALS)
        elif name in ("assertNull", "assertIsNone", "assertFalse"):
            self.add(subject, Relation.FALSY if name == "assertFalse" else Relation.EQUALS)
        elif name in ("assertNotNull", "assertIsNotNone"):
            self.add(subject, Relation.PRESENT)
        elif name in ("assertIn", "assertInstanceOf", "assertIsInstance") and others:
            self.add(subject, Relation.CONTAINS if name == "assertIn" else Relation.INSTANCE_OF, others[0])
        else:
            self.add_unknown(subject, name)

    def add_unknown(self, subject: Evaluated, name: str) -> None:
        if name.startswith(_WITHOUT_VALUE):
            self.add(subject, Relation.NO_VALUE)
        else:
            self.add(subject, Relation.NOT_UNDERSTOOD, f"its assertion `{name}` is not understood")

    def about(self, root: Evaluated) -> list[Asserted]:
        """Those on a value, or on any part of it."""
        return [entry for entry in self.entries if any(part is root for part in origins_of(entry.subject))]


def _size_or_field(subject: Opaque) -> tuple[Relation, Evaluated]:
    """An attribute called `count` or `length` may be a field of a row."""
    if subject.name == "len" and subject.arguments:
        return Relation.SIZE, subject.arguments.at(0)
    return (Relation.SIZE, subject.owner) if subject.name == "size" else (Relation.EQUALS, subject)


def _operands(value: Opaque) -> list[Evaluated]:
    """Of an operator or a function, or of a method with the object that it is called on."""
    if value.arguments is None:
        return []
    return [*([] if value.owner is None else [value.owner]), *value.arguments.values]


def _stated_by(name: str, operands: list[Evaluated]) -> Asserted | None:
    if len(operands) == 1:
        relations = {
            "not": (Relation.FALSY, None),
            "isEmpty": (Relation.SIZE, 0),
            "isPresent": (Relation.PRESENT, None),
        }
        return Asserted(operands[0], *relations[name]) if name in relations else None
    if len(operands) != 2:
        return None
    left, right = operands
    if name == "in":
        return Asserted(right, Relation.CONTAINS, left)
    if name in ("is not", "!=") and right is None:
        return Asserted(left, Relation.PRESENT)
    if name in ("instanceof", "isinstance"):
        return Asserted(left, Relation.INSTANCE_OF, right)
    return Asserted(left, Relation.CONTAINS, right) if name in _CONTAINING else None


def origins_of(value: Evaluated) -> Iterator[Evaluated]:
    """A value, and all the unknown values that it was made from."""
    pending = [value]
    seen = set()
    for one in pending:
        if id(one) not in seen and why_unknown(one):
            seen.add(id(one))
            yield one
            if isinstance(one, Opaque):
                pending += [one.owner, *(one.arguments.values if one.arguments else ())]


def _depth(value: Evaluated) -> int:
    """A result is reached through more steps than a value that the test makes up, such as a random id."""
    return sum(1 for _ in origins_of(value))


class _FluentAssertion(StandIn):
    """What AssertJ's `assertThat` gives."""

    def __init__(self, run: Evaluator, log: AssertionLog, subject: Evaluated) -> None:
        self._run = run
        self._log = log
        self._subject = subject

    def call(self, name: str, arguments: Passed) -> Evaluated:
        values = arguments.values
        if name in _FLUENT and values:
            for value in values if name == "contains" else values[:1]:
                self._log.add(self._subject, _FLUENT[name], value)
        elif name in _FLUENT_WITHOUT_ARGUMENT:
            self._log.add(self._subject, *_FLUENT_WITHOUT_ARGUMENT[name])
        elif name in _WHOLE_LISTS and not arguments.lost:
            self._log.add(self._subject, Relation.EQUALS, Items(values))
        elif name == "satisfies" and values:
            self._run.call(values[0], passed(self._subject))
        elif name not in _KEEPS_THE_SUBJECT:
            return self._on_a_part(name)
        return self

    def _on_a_part(self, name: str) -> StandIn:
        if name in ("first", "singleElement"):
            first = Opaque("it is a row", None, self._subject, ITEM, passed(0))
            return _FluentAssertion(self._run, self._log, first)
        self._log.add_unknown(self._subject, name)
        if name.startswith(("is", "has", "does", "contains")):
            return self
        return _FluentAssertion(self._run, self._log, None)  # it goes on with a part that is not followed
