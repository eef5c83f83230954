"""Whether a call to a database asks for only some of its rows. Their number is then not that of the whole."""

import re

from slicedrift.languages.typescript.evaluator.js_values import Js, Unknown

NARROWED = "where"
"""In the path of a result that holds only some rows."""

_NARROWING_SQL = re.compile(r"\b(where|limit|distinct|group\s+by|join)\b", re.IGNORECASE)
_NARROWING_METHOD = re.compile(r"(and|or)?[wW]here\w*|limit|distinct|groupBy|\w*[jJ]oin|eq|first|slice|withId")
_TAKES_A_FILTER = re.compile(r"find\w*|count\w*|matching|get\w*|fetch\w*|load\w*|list\w*|read\w*")


def narrows(name: str, arguments: list[Js]) -> bool:
    if _NARROWING_METHOD.fullmatch(name) or any(map(_is_narrow_query, arguments)):
        return True
    return _TAKES_A_FILTER.fullmatch(name) is not None and any(map(_is_filter, arguments))


def _is_narrow_query(given: Js) -> bool:
    if type(given) is str:
        return bool(_NARROWING_SQL.search(given))
    if type(given) is list:  # a template's texts, which show it even if a table or an id is unknown
        return any(type(text) is str and _NARROWING_SQL.search(text) for text in given[:20])
    return isinstance(given, Unknown) and NARROWED in given.path


def _is_filter(given: Js) -> bool:
    if isinstance(given, Unknown):
        return given.type is not None
    return isinstance(given, dict | str) and bool(given)
