"""The words for checks, refusals and edges that the test libraries of many languages share."""

import re

from slicedrift.audit.multilingual.outlines import OutlinedCall
from slicedrift.core.names import split_words

_END = r"(?![a-z])"
_CHECK = re.compile(
    rf"_*([aA]ssert|([eE]xpect(That)?|[sS]hould|[fF]ail|[aA]pprove|andExpect){_END}(?!Bind|edFail))|\w*(Assert|_assert)"
    rf"|[tT]hen{_END}(?!Return|Throw$|Answer|Apply|Accept|Compose|Run|Call|Combine|Compar|By|Include|Do|Respond)"
)
_CHECK_AS_A_STATEMENT = re.compile(
    rf"_*([vV]erif(y|ies)|[cC]heck|[vV]alidate|[eE]nsure|[rR]equire|[mM]ust|[cC]ompare|[cC]onfirm){_END}|\w*Verify$"
    r"|_*(test[A-Z_]|do_?[tT]est)|\w*[mM]atch\w*[sS]napshot"
)
_OWNER_OF_CHECKS = re.compile(
    r"(\w*Assert(ions|s)?|assert(ions|er)?|require|Require|Should|[eE]xpect|Approvals|Verif(y|ier)|Check)"
)
_ASSERTION = re.compile(r"_*assert[A-Z_]")
_NO_CHECK = re.compile(r"New|Inconclusive|Ignore|Skip\w*|Pass")
_PREPARES = re.compile(
    rf"([aA]ssume|[sS]kip|[sS]leep|print(ln)?|requires){_END}|(cp|mv|rm|ln|cd|mkdir|touch|chmod|addCleanup|subTest|patch)$"
)
_CONSTANT_CHECK = re.compile(
    r"""[\w.]*(?:[aA]ssert|require)[\w.]*?(?:
          (?:(?:Is)?True|That)\((?:t,\ *)?[tT]rue(?:,\ *"[^"]*")?\)(?:\.isTrue\(\))?
        | (?:Is)?False\((?:t,\ *)?[fF]alse(?:,\ *"[^"]*")?\)
        | (?<!Not)(?<!NotAre)Equals?\((?:t,\ *)?(\d+|[tT]rue|"[^"$]*"),\ *\1\)
    ) | (\d+|true)\ shouldBe\ \2 | assert\(true\) | assert\ true""",
    re.VERBOSE,
)
_EDGE = re.compile(
    r"""0(\.0)?[LlfFdDm]?|-[\d.]+[LlfFdDm]?|b?''|b?""|null|None|nil|\[\]|\{\}|[\w.]*\.(M(AX|IN)_VALUE|M(ax|in)(Value|Int\d*)|NaN|Empty|inf)"""
    r"|empty\w*\(\)"
)
_REFUSAL_WORDS = re.compile(
    r"\b(fail(s|ure|ed)?|errors?|throws?|raises?|reject(s|ed)?|refuse[sd]?|invalid|panics?|exception|denied|cannot)\b",
    re.I,
)
_NO_REFUSAL = re.compile(r"\b(no|not|n ?t|doesnt|never|without) (an? |any )?\w+")
_ROW_WITH_ERROR = re.compile(
    r"""(?i:err(or)?)\w*: *(?!nil|false|"")\S|\w(Error|Exception)\b|\bErr[A-Z]|\berrors\.New\("""
)
_ERROR_FLAG = re.compile(r"\.(want|expect|should|has|is)\w*(Err|Fail)")
_ENDS_IN_TRUE = re.compile(r", *true,?\s*\}$")


def sounds_like_check(call: OutlinedCall) -> bool:
    """Words such as `validate` also name the code under test, so they count only where the result is not used."""
    if call.is_only_named:
        return bool(_ASSERTION.match(call.name))
    if _NO_CHECK.fullmatch(call.name):
        return False
    if _CHECK.match(call.name) or any(map(_OWNER_OF_CHECKS.fullmatch, call.owner.split("."))):
        return True
    return call.is_statement and bool(_CHECK_AS_A_STATEMENT.match(call.name))


def only_prepares(call: OutlinedCall) -> bool:
    """It skips, waits, prints or arranges files. Whatever it asserts on the way is not what the test is about."""
    return bool(_PREPARES.match(call.name))


def is_constant_check(call: str) -> bool:
    return bool(_CONSTANT_CHECK.fullmatch(call))


def is_edge(value: str) -> bool:
    return bool(_EDGE.fullmatch(value))


def row_has_edge(row: str) -> bool:
    return any(is_edge(value.strip()) for value in re.split(r"[,:=]", row.strip("({})")))


def names_a_refusal(words: str) -> bool:
    return bool(_REFUSAL_WORDS.search(_NO_REFUSAL.sub("", words)))


def row_expects_refusal(row: str, test_code: str) -> bool:
    """A row of Go need not name its fields. A flag such as `wantErr` comes last by custom."""
    return bool(_ROW_WITH_ERROR.search(row) or (_ERROR_FLAG.search(test_code) and _ENDS_IN_TRUE.search(row)))


def in_words(name: str) -> str:
    """`test_too_long`, `testTooLong` and `Test_TooLong2` all say `test too long`."""
    words = split_words(re.sub(r"\d+", " ", name).replace("TestMethod", "Test").replace("UnitTest", "Test"))
    return " ".join(words).lower()
