"""From what assertions say about a result to the rows, or the events, that the result must have."""

from collections.abc import Iterable

from slicedrift.frontends.emmett.asserted_rows import AssertedRows, RowKey, ValuePath
from slicedrift.frontends.emmett.queries import NARROWED
from slicedrift.languages.typescript.evaluator.coercion import is_nullish, is_number
from slicedrift.languages.typescript.evaluator.js_values import CALL, EACH, Fact, Gap, Js, Pick, Unknown, first_gap

ANY_MORE = Gap(Unknown("only some of its items are asserted"))
"""Ends an expected list that the real one need only contain."""

_COUNTING_CALLS = ("count", "countDocuments", "estimatedDocumentCount")
_COUNT_PROPERTIES = ("length", "size", "rowCount")
_MAX_FACTS = 5000
_FIELDS_WORTH_A_FACT = 20


class AssertedResult:
    """What a test's facts say of the result of a query, or of the events of a decision, which count as its rows.

    To the relations of a `Fact` it adds `null`, for a field that is said to be null.
    """

    def __init__(self, facts: Iterable[Fact], wrappers: tuple[str, ...]) -> None:
        """`wrappers` are the properties under which a library hands over the rows."""
        self.says_none = False
        """It is said to have no row."""
        self.says_some = False
        """It is said to have a row."""
        self.says_present = False
        """It is said to be there, which an empty list is too."""
        self.count: int | None = None
        """The exact number of rows, where it is asserted."""
        self.is_narrowed = False
        """A query asks for only some rows, so there may be more than `count`."""
        self.not_understood = False
        """Something is said to have a value, and it is neither a row, nor a field, nor their number."""
        self.unread: Unknown | None = None
        """Stands for an expected row, or event, that could not be read."""
        self._wrappers = wrappers
        self._rows = AssertedRows()
        self._picks_taken: set[Pick] = set()
        self._counts: set[int] = set()
        self._facts_left = _MAX_FACTS
        for fact in facts:
            self._take(fact)
        self.rows = self._rows.in_order()

    def _take(self, fact: Fact) -> None:
        query, path = _split_after_last_call(fact.subject.path)
        if not path and _asks_for_a_count(query):
            path = ("length",)
        while path and path[0] in self._wrappers:
            path = path[1:]
        said_none = self.says_none
        counted = self.count
        self._add(path, fact.relation, fact.other)
        if _asks_for_a_part(query):
            # That no row passes a filter, or that a row has no such item, leaves open whether there are rows.
            self.says_none = said_none
            self.count = counted
        self.is_narrowed |= NARROWED in fact.subject.path
        if not _says_it_is_not_there(fact):
            self._take_picks(path)

    def _take_picks(self, path: ValuePath) -> None:
        """A row that `find` gave has the values that it was found by."""
        for step in path:
            if type(step) is Pick and step not in self._picks_taken:
                self._picks_taken.add(step)
                for fact in step.facts:
                    self._take(fact)

    def _add(self, path: ValuePath, relation: str, other: Js) -> None:
        """`path` leads from the result to what the fact is about."""
        self._facts_left -= 1
        if self._facts_left < 0 or other is ANY_MORE:
            return
        relation = _exact_relation(path, relation, other)
        if isinstance(other, Unknown):
            self._note_unknown(path, relation, other)
        if EACH in path:
            self._add_to_each(path, relation, other)
        elif not path:
            self._add_to_whole(relation, other)
        elif _is_about_the_count(path, relation, other):
            self._add_to_count(relation, other)
        elif type(path[0]) is not str:
            self._add_to_row(path[0], path[1:], relation, other)
        elif not _says_there_is_no_error(path, relation):
            self._add_to_row(0, path, relation, other)  # the result is a single row

    def _note_unknown(self, path: ValuePath, relation: str, expected: Unknown) -> None:
        """A field may be unknown, but not a whole row. The first value that failed to be read is never replaced."""
        if self.unread and self.unread.failed:
            return
        is_whole_or_row = not path or (len(path) == 1 and type(path[0]) is not str)
        if expected.failed or (relation == "is" and is_whole_or_row):
            self.unread = expected

    def _add_to_each(self, path: ValuePath, relation: str, other: Js) -> None:
        """A fact about a list such as `rows.map((row) => row.total)`."""
        at = path.index(EACH)
        before, after = path[:at], path[at + 1 :]
        if relation == "has":
            self._add((*before, Pick(), *after), "is", other)
        elif relation == "is" and type(other) is list:
            for position, item in enumerate(other):
                self._add((*before, position, *after), "is", item)
            if not before:
                self._count_rows(other)

    def _add_to_whole(self, relation: str, other: Js) -> None:
        if relation == "is":
            self._add_exact_rows(other)
        elif relation == "has":
            self._add_contained_rows(other)
        elif relation == "absent":
            self.says_none = True
        elif relation == "present":
            self.says_present = True

    def _add_exact_rows(self, expected: Js) -> None:
        if type(expected) is list:
            self._count_rows(expected)
            for position, row in enumerate(expected):
                self._add((position,), "is", row)
        elif isinstance(expected, dict):
            self._add_to_row(0, (), "is", expected)
        else:
            self.not_understood = True

    def _add_contained_rows(self, expected: Js) -> None:
        if type(expected) is list:
            for row in expected:
                self._add((Pick(),), "is", row)
        elif isinstance(expected, dict):
            self._add_to_row(Pick(), (), "is", expected)
        else:
            self.not_understood = True

    def _add_to_count(self, relation: str, other: Js) -> None:
        self.says_none |= relation == "absent" or (relation == "is" and other == 0)
        self.says_some |= relation == "present" or _is_more_than_none(relation, other)
        if relation == "is" and type(other) is int:
            self._set_count(other)

    def _count_rows(self, rows: list[Js]) -> None:
        self.says_none |= not rows
        if not first_gap(rows):
            self._set_count(len(rows))

    def _set_count(self, count: int) -> None:
        """Two counts are those of two queries, and then neither is that of the whole read model."""
        self._counts.add(count)
        self.count = count if len(self._counts) == 1 else None

    def _add_to_row(self, key: RowKey, path: ValuePath, relation: str, other: Js) -> None:
        if not path and relation == "absent":
            self.says_none |= key == 0
            return
        self.says_some = True
        if len(path) > 1 and path[-1] == "length":
            self._rows.add_value(key, path[:-1], _list_of_length(relation, other))
        elif path:
            self._rows.add_value(key, path, _field_value(relation, other))
        elif isinstance(other, dict):
            self._facts_left -= len(other) // _FIELDS_WORTH_A_FACT
            self._rows.add_fields(key, other)


def _split_after_last_call(path: ValuePath) -> tuple[ValuePath, ValuePath]:
    """The steps that make the query, and those that lead into its result."""
    if CALL not in path:
        return (), path
    end = len(path) - path[::-1].index(CALL)
    return path[:end], path[end:]


def _asks_for_a_count(query: ValuePath) -> bool:
    return any(step in _COUNTING_CALLS for step in query[-3:])


def _asks_for_a_part(query: ValuePath) -> bool:
    """As `rows.filter(…)` and `rows[0].items.find(…)` do."""
    return query[-2:-1] == ("filter",) or 0 in query


def _exact_relation(path: ValuePath, relation: str, other: Js) -> str:
    """A field that is null has that value. Whatever else is null or undefined is absent."""
    if relation != "is" or not is_nullish(other):
        return relation
    if other is None and path and type(path[-1]) is str:
        return "null"
    return "absent"


def _is_about_the_count(path: ValuePath, relation: str, other: Js) -> bool:
    is_count_property = len(path) == 1 and path[0] in _COUNT_PROPERTIES
    return is_count_property and (is_number(other) or relation in ("present", "absent"))


def _is_more_than_none(relation: str, count: Js) -> bool:
    if not is_number(count):
        return False
    least = count + 1 if relation == "above" else count
    return bool(least > 0)


def _says_there_is_no_error(path: ValuePath, relation: str) -> bool:
    """Clients such as Supabase's hand over an `error` beside the rows."""
    return path == ("error",) and relation in ("absent", "null")


def _says_it_is_not_there(fact: Fact) -> bool:
    if fact.relation == "absent":
        return True
    path = fact.subject.path
    is_a_pick = bool(path) and type(path[-1]) is Pick
    return is_a_pick and fact.relation == "is" and is_nullish(fact.other)


def _field_value(relation: str, other: Js) -> Js:
    if relation in ("is", "null"):
        return other
    return Unknown("it is not asserted exactly")


def _list_of_length(relation: str, length: Js) -> Js:
    if relation == "is" and length == 0:
        return []
    return Unknown("only its length is asserted")
