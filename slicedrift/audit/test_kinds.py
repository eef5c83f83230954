"""The kinds of test that a slice calls for, and those that it has."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from slicedrift.audit.examination import Examination, Examined
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_DESIGN_BYTES, Files
from slicedrift.core.jsonio import parse_json
from slicedrift.core.model import Slice
from slicedrift.core.names import split_words
from slicedrift.core.steps import Kind, Style
from slicedrift.design.lenient_json import Raw, objects, text
from slicedrift.design.outline import as_design
from slicedrift.drift.verdict import Verdict

_SENSITIVE = {
    "personal": r"e ?mail|phone|mobile|(first|last|full|sur|given|family|customer|guest) ?name|(?<!ip )address|street"
    r"|postcode|(postal|zip) code|birth(day|date)?|dob|ssn|passport",
    "payment": r"iban|bic|cv[vc]|credit card|card (number|holder)|account number|payment",
    "login": r"password|passphrase|secret|token|credentials?|api key|otp|user ?name|login",
}
_BY_CALL = {
    "api": re.compile(r"supertest|light-my-request|^ ?fetch \(\)| inject \(\)|^ ?request (get|post|put|patch|delete)"),
    "end-to-end": re.compile(r"^ ?(page goto|cy visit|browser url)"),
    "accessibility": re.compile(r"(?i)\baxe|a11y|toHaveNoViolations"),
    "contract": re.compile(r"@pact-foundation"),
}
_BY_NAME = {
    "api": re.compile(r"\bapi\b"),
    "integration": re.compile(r"\b(int|integration)\b"),
    "workflow": re.compile(r"\b(workflow|automation|processor|reactor|saga)\b"),
    "end-to-end": re.compile(r"\b(e2e|end to end)\b"),
    "accessibility": re.compile(r"\b(a11y|accessibility)\b"),
    "contract": re.compile(r"\b(contract|pact)\b"),
    "security": re.compile(r"\bsecurity\b"),
}
_SECURITY_TITLE = re.compile(
    r"(?i)\b(unauth(ori[sz]|enticat)ed|forbidden|40[13]|injection|xss|csrf|leaks?|redact\w*)\b"
)
_BY_STYLE = {Style.DECIDER: "unit", Style.VIEW: "integration", Style.WORKFLOW: "workflow"}


class Need(NamedTuple):
    kind: str
    reason: str
    files: tuple[str, ...]
    """Those that hold such a test."""


class SlicePlan(NamedTuple):
    id: str
    title: str
    context: str
    needs: tuple[Need, ...]


def plan_for(verdict: Verdict, files: Files, examined: Mapping[str, Examination]) -> SlicePlan:
    slice_ = verdict.slice
    own = {(placed.scenario.file, placed.scenario.line) for placed in verdict.tests}
    has: dict[str, set[str]] = {}
    for path in {path for path, _ in own} & examined.keys():
        for test in examined[path].tests:
            if not test.checks_nothing and ((path, test.case.line) in own or not test.scenarios):
                for kind in _kinds(test, slice_):
                    has.setdefault(kind, set()).add(path)
    needs = (Need(kind, why, tuple(sorted(has.get(kind, ())))) for kind, why in _needs(slice_, _design(slice_, files)))
    return SlicePlan(slice_.id, slice_.title, slice_.context, tuple(needs))


class _Design(NamedTuple):
    """What the model leaves out, as drift does not depend on it."""

    is_automation: bool = False
    has_screen: bool = False
    external_event: str | None = None


def _design(slice_: Slice, files: Files) -> _Design:
    if slice_.file is None:
        return _Design()
    try:
        raw: Raw = as_design(parse_json(to_utf8(files.read(slice_.file, MAX_DESIGN_BYTES))))
    except BrokenFile:
        return _Design()  # the analysis reports it
    external = (event for event in objects(raw, "events") if str(event.get("context")).upper() == "EXTERNAL")
    return _Design(
        str(raw.get("sliceType")).upper() == "AUTOMATION" or bool(objects(raw, "processors")),
        bool(objects(raw, "screens")),
        next((text(event, "title") for event in external), None),
    )


def _needs(slice_: Slice, design: _Design) -> Iterator[tuple[str, str]]:
    if slice_.own(Kind.COMMAND):
        yield "unit", "it changes state"
        if design.has_screen or not design.is_automation:  # no request reaches a command that only a processor sends
            yield "api", "it changes state"
    if slice_.own(Kind.READMODEL):
        yield "integration", "it is a view"
    if design.is_automation:
        yield "workflow", "it is an automation"
    if design.has_screen:
        yield "end-to-end", "it has a screen"
        yield "accessibility", "it has a screen"
    if design.external_event is not None:
        yield "contract", f"its event '{design.external_event}' is external"
    for field in (field for element in slice_.elements for field in element.fields.values()):
        words = " ".join(split_words(field.name)).lower()
        for sort, pattern in _SENSITIVE.items():
            if re.search(rf"\b({pattern})\b", words):
                yield "security", f"it has the {sort} field '{field.name}'"
                return


def _kinds(test: Examined, slice_: Slice) -> set[str]:
    case = test.case
    names = " / ".join([case.call.path.replace("/", " "), *(outer.title for outer in case.around)])
    # A slice called Sign Contract does not make contract tests of its own.
    own = {word.lower() for title in (*slice_.titles, slice_.context) for word in split_words(title)}
    label = " ".join(word for word in map(str.lower, split_words(names)) if word not in own)
    calls = [" ".join((spine.package, *spine.words)) for _, spine in test.reach.calls]
    kinds = {kind for kind, pattern in _BY_CALL.items() if any(map(pattern.search, calls))}
    kinds |= {_BY_STYLE[scenario.style] for scenario in test.scenarios if scenario.style in _BY_STYLE}
    for chain in test.reach.chains:
        kinds |= {"api"} if chain.specification.startswith("Api") else {"integration"} if chain.is_view else set()
    named = {kind for kind, pattern in _BY_NAME.items() if pattern.search(label)}
    if "api" in kinds or "unit" in kinds:  # Emmett's own "e2e" tests are API tests, which see no screen
        named -= {"end-to-end", "api"}
    kinds |= named | ({"security"} if _SECURITY_TITLE.search(case.title) else set())
    return kinds or {"unit"}
