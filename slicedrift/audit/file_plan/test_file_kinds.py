"""Which files hold tests, in any language, and of which kinds: by their paths, and by the tools that they use."""

import re
from collections.abc import Iterator

from slicedrift.audit.file_plan.text_files import TextFile, language_of
from slicedrift.core.names import split_words
from slicedrift.core.paths import base_name
from slicedrift.frontends.registry import is_test_file
from slicedrift.project.other_languages import unsupported_language

_TEST_PATH = re.compile(
    r"\.(bats|(cy|e2e|k6|pact)\.[jt]sx?)$|(^|/)(locustfile\w*\.py$|(tests?|spec|e2e|cypress|k6|load(-?tests?)?|perf)/)"
)
_STARTS_OF_A_TEST = (
    r"""(void |await )?((it|test|specify)(\.(each|for|only|concurrent|prop))*|Deno\.test) ?[(`"'<]""",  # and Ruby's
    r"@test ",  # BATS
    r"@(\w*Test|TestFactory|Property)\b|(\w+ )?class \w+(Test|IT|Spec|Simulation) ?(extends|:) ",  # Java and Kotlin
    r"\[<?(Fact|Theory|Test|TestCase|TestMethod|Property)\b",  # .NET
    r"(async )?def test|class Test\w+\(|scenarios\(|@(scenario|task)\b",  # Python, with pytest-bdd and Locust
    r"func (Test|Fuzz)|#\[(\w+::)?test|(public )?function test",  # Go, Rust and PHP
    r"""@?[gG]iven\(["']""",  # Cucumber's steps
    r"""import .{1,200} from ["']k6["'/]""",
)
_A_TEST = re.compile(rf"^[ \t]*({'|'.join(_STARTS_OF_A_TEST)})", re.MULTILINE)
_A_SUITE = re.compile(r"^(void )?describe\(", re.MULTILINE)
_SKIPPED = re.compile(r"\b(it|test)\.(skip|todo)\b")
_BY_TOOL = {
    "unit": r"DeciderSpecification|AggregateTestFixture",
    "integration": r"(?i:testcontainers)|supertest|light-my-request|\bApi(E2E)?Specification|ProjectionSpec\b"
    r"|\bTestClient\b|\.test_client\(|ASGITransport|mark\.(integration|django_db)|WebApplicationFactory"
    r"|@(SpringBoot|DataJpa|WebMvc|Quarkus)Test|RestAssured|httptest\.NewServer",
    "end-to-end": r"\b[pP]age\.(goto|navigate|GotoAsync)\(|\bcy\.visit\(|\bbrowser\.url\(|(?i:\bselenium\b[.-])",
    "contract": r"@pact-foundation|au\.com\.dius\.pact|PactNet|pact-go|(from|import) (pact|schemathesis)\b|jest-openapi"
    r"|toSatisfyApiSpec|openapi_core|cloud\.contract|OpenApiValidationFilter",
    "property": r"fast-check|(from|import) hypothesis\b|net\.jqwik|kotest\.property|FsCheck"
    r"|testing/quick|\bfunc Fuzz|proptest",
    "security": r"(?i:unauthori[sz]ed|unauthenticated|sql.?injection|\bxss\b|\bcsrf\b)|FORBIDDEN|isForbidden"
    r"|(?i:status|expect)[^\n]{0,40}\b40[13]\b",
    "load": r"""from ["']k6["'/]|(from|import) locust\b|io\.gatling|autocannon|NBomber""",
    "regression": r"(?i:\bregression (test|for)\b|\bregression:|test_regression|mark\.regression)",
    "snapshot": r"toMatch(Inline|File)?Snapshot|assert\.snapshot|syrupy|== snapshot\b|(?i:approvaltests)|\.golden\b",
    "visual": r"to(Have|Match)Screenshot|[mM]atchImageSnapshot|percySnapshot|@applitools|argosScreenshot|Paparazzi",
    "accessibility": r"(?i:\baxe[-_]?(core|playwright))|(jest|vitest|cypress)-axe|toHaveNoViolations|checkA11y|pa11y",
}
_TOOLS = {kind: re.compile(pattern) for kind, pattern in _BY_TOOL.items()}
_IN_ANY_NAME = {
    "unit": "unit",
    "integration": "integration",
    "e2e": "end-to-end",
    "cypress": "end-to-end",
    "regression": "regression",
    "a11y": "accessibility",
    "accessibility": "accessibility",
    "security": "security",
    "pact": "contract",
}
_ON_THEIR_OWN = {
    **{word: word for word in ("bats", "contract", "property", "load", "snapshot", "visual")},
    "int": "integration",
    "perf": "load",
    "performance": "load",
    "end-to-end": "end-to-end",
}
"""These are words of many domains too. They count as a whole folder's name, or between the dots of a file's."""
_TESTS_ENDING = re.compile(r"[-_]?(tests?|specs?)$")
_FAILSAFE = re.compile(r"[a-z\d]IT\.(java|kt)$")
_NOT_UNIT = frozenset({"integration", "end-to-end", "contract", "load", "visual"})


def may_hold_tests(path: str) -> bool:
    if is_test_file(path) or unsupported_language(base_name(path)):
        return True
    return bool(language_of(path) and _TEST_PATH.search(path))


def holds_tests(file: TextFile) -> bool:
    """False for a helper, and for a file whose tests are all `it.skip` or `it.todo`."""
    if _A_TEST.search(file.text):
        return True
    return bool(_A_SUITE.search(file.text)) and not _SKIPPED.search(file.text)  # a helper declares its tests


def kinds_of(test: TextFile, tested_path: str) -> set[str]:
    """A word that the tested file's path has too names no kind: the tests of `contract/sign.ts` may be any."""
    own_words = set(_words(tested_path))
    named = {kind for word, kind in _named_kinds(test.path) if word not in own_words}
    used = {kind for kind, pattern in _TOOLS.items() if pattern.search(test.text)}
    if "unit" in named:
        used -= {"integration", "end-to-end"}
    if not named and used.isdisjoint(_NOT_UNIT):
        used.add("unit")
    return named | used


def _named_kinds(path: str) -> Iterator[tuple[str, str]]:
    for word in _words(path):
        if word in _IN_ANY_NAME:
            yield word, _IN_ANY_NAME[word]
    *folders, name = path.lower().split("/")
    for part in folders + name.split(".")[1:]:
        word = _TESTS_ENDING.sub("", part)
        if word in _ON_THEIR_OWN:
            yield word, _ON_THEIR_OWN[word]
    if _FAILSAFE.search(path):
        yield "IT", "integration"


def _words(path: str) -> list[str]:
    return [word.lower() for word in split_words(path.replace("E2E", "_e2e_"))]


def is_kind_word(word: str) -> bool:
    return word.lower() in _IN_ANY_NAME
