"""Synthetic projects in Java, Kotlin and Python, with the designs of `synthetic`. Each slice is a state change."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.synthetic import PARCEL, Slice, design, write

Files = dict[str, str]


def _history(case: int) -> str:
    return ", ".join(f"sent({index + 1})" for index in range(case % 3 + 1))


def _java_test(slice_: Slice, case: int) -> str:
    fields = ", ".join(f"command.{name}()" for name in ("parcelId", "recipient", "weight", "postage", "handedInAt"))
    refusal = f'exception(IllegalStateException.class, "Case {case} is refused")'
    return f"""
    @Test
    @DisplayName("spec: case {case}")
    void case{case}() {{
        var parcelId = UUID.fromString("{PARCEL}{case}");
        var handedInAt = Instant.parse("2026-03-1{case}T08:00:00Z");
        var command = new {slice_.name}Command(parcelId, "Recipient " + {case + 1}, {case + 1}, {case}.5, handedInAt);

        fixture.given()
                .events({_history(case)})
                .when()
                .command(command)
                .then()
                .{refusal if case % 2 else f"events(new {slice_.event}({fields}))"};
    }}
"""


def java(slice_: Slice) -> Files:
    package = slice_.name.lower()
    head = f"package post.{package};\n\nimport java.time.Instant;\nimport java.util.UUID;\n"
    fields = "UUID parcelId, String recipient, int weight, double postage, Instant handedInAt"
    files = {
        f"src/main/java/post/{package}/{name}.java": f"{head}\npublic record {name}({fields}) {{}}\n"
        for name in (f"{slice_.name}Command", slice_.event)
    }
    files[f"src/test/java/post/{package}/{slice_.name}Test.java"] = f"""{head}
import org.axonframework.test.fixture.AxonTestFixture;
import org.junit.jupiter.api.*;

class {slice_.name}Test {{
    private static final UUID PARCEL = UUID.fromString("{PARCEL}f");
    private AxonTestFixture fixture;

    @BeforeEach
    void setUp() {{
        fixture = AxonTestFixture.with(Application.configurer());
    }}

    private static {slice_.event} sent(int weight) {{
        return new {slice_.event}(PARCEL, "Recipient 1", weight, 4.95, Instant.parse("2026-03-01T07:00:00Z"));
    }}
{"".join(_java_test(slice_, case) for case in range(slice_.scenarios))}}}
"""
    return files


def _kotlin_test(slice_: Slice, case: int) -> str:
    fields = ", ".join(f"command.{name}" for name in ("parcelId", "recipient", "weight", "postage", "handedInAt"))
    refusal = f'expectExceptionMessage("Case {case} is refused")'
    return f"""
    @Test
    fun `case {case}`() {{
        val command = {slice_.name}Command(
            parcelId = UUID.fromString("{PARCEL}{case}"),
            recipient = "Recipient ${{{case} + 1}}",
            weight = {case + 1},
            postage = {case}.5,
            handedInAt = Instant.parse("2026-03-1{case}T08:00:00Z"),
        )

        fixture.given({_history(case)})
            .`when`(command)
            .{refusal if case % 2 else f"expectEvents({slice_.event}({fields}))"}
    }}
"""


def kotlin(slice_: Slice) -> Files:
    package = slice_.name.lower()
    head = f"package post.{package}\n\nimport java.time.Instant\nimport java.util.UUID\n"
    fields = "val parcelId: UUID, val recipient: String, val weight: Int, val postage: Double, val handedInAt: Instant"
    classes = "".join(f"\ndata class {name}({fields})\n" for name in (f"{slice_.name}Command", slice_.event))
    tests = f"""{head}import org.axonframework.test.aggregate.*
import org.junit.jupiter.api.*

class {slice_.name}Test {{
    private lateinit var fixture: FixtureConfiguration<Parcel>

    @BeforeEach
    fun setUp() {{
        fixture = AggregateTestFixture(Parcel::class.java)
    }}

    private fun sent(weight: Int, parcelId: UUID = UUID.fromString("{PARCEL}f")) =
        {slice_.event}(parcelId, "Recipient 1", weight, 4.95, Instant.parse("2026-03-01T07:00:00Z"))
{"".join(_kotlin_test(slice_, case) for case in range(slice_.scenarios))}}}
"""
    return {
        f"src/main/kotlin/post/{package}/{slice_.name}.kt": head + classes,
        f"src/test/kotlin/post/{package}/{slice_.name}Test.kt": tests,
    }


def _python_test(slice_: Slice, case: int) -> str:
    chain = f"given({_history(case)}).when({slice_.name}Slice(**fields))"
    refusal = f'with pytest.raises(ValueError, match="Case {case} is refused"):\n        {chain}'
    return f"""

def test_case_{case}() -> None:
    fields = {{
        "parcel_id": UUID("{PARCEL}{case}"),
        "recipient": f"Recipient {{{case} + 1}}",
        "weight": {case + 1},
        "postage": {case}.5,
        "handed_in_at": datetime(2026, 3, 1{case}, 8, 0),
    }}

    {refusal if case % 2 else f"{chain}.then(TaggedEvent(decision={slice_.event}(**fields), tags=TAGS))"}
"""


def python(slice_: Slice) -> Files:
    module = slice_.name.lower()
    head = "from datetime import datetime\nfrom uuid import UUID\n\n"
    fields = ["parcel_id: UUID", "recipient: str", "weight: int", "postage: float", "handed_in_at: datetime"]
    declared = "\n    ".join(fields)
    source = f"""{head}from eventsourcing.pydantic import Decision, Slice


class {slice_.event}(Decision):
    {declared}


class {slice_.name}Slice(Slice):
    def __init__(self, {", ".join(fields)}) -> None:
        self.parcels = 0
        self.weight = weight
"""
    tests = f"""{head}import pytest
from eventsourcing.dcb.gwt import given
from eventsourcing.domain import TaggedEvent

from post.{module} import {slice_.event}, {slice_.name}Slice

TAGS = ["parcel"]


def sent(weight: int, parcel_id: UUID = UUID("{PARCEL}f")) -> TaggedEvent:
    handed_in_at = datetime(2026, 3, 1, 7, 0)
    decision = {slice_.event}(
        parcel_id=parcel_id, recipient="Recipient 1", weight=weight, postage=4.95, handed_in_at=handed_in_at
    )
    return TaggedEvent(decision=decision, tags=TAGS)
{"".join(_python_test(slice_, case) for case in range(slice_.scenarios))}"""
    return {f"src/post/{module}.py": source, f"tests/test_{module}.py": tests}


LANGUAGES: dict[str, Callable[[Slice], Files]] = {"Java": java, "Kotlin": kotlin, "Python": python}


def make_project_in(language: str, root: Path, number_of_slices: int) -> Path:
    """Every tenth design lacks its last spec."""
    for position in range(number_of_slices):
        slice_ = Slice(3 * position)
        write(root, slice_.design_path, design(slice_, slice_.scenarios - (position % 10 == 0)))
        for path, text in LANGUAGES[language](slice_).items():
            write(root, path, text)
    return root
