"""Records, data classes and dataclasses against the design, and against their earlier versions."""

import pytest

from slicedrift.frontends.reading import ReadOptions
from slicedrift.history.breaking.breaking_run import breaking_changes
from slicedrift.project.opening import Overrides
from slicedrift.workspace import open_projects
from tests.support.cinema import book_design

FIELD_RULES = ("undesigned-field", "unimplemented-field", "declared-type", "unreadable-source")
SOURCES = {
    "java": """package cinema.events;
record SeatsBooked(
    String screeningId,
    int seats,
    BigDecimal price
) {}
record ScreeningId(String raw) {}
record Seat(int row, int number) {}
""",
    "kt": """package cinema.events
data class SeatsBooked(
    val screeningId: String,
    val seats: Int,
    val price: BigDecimal
)
@JvmInline value class ScreeningId(val raw: String)
data class Seat(val row: Int, val number: Int)
""",
    "py": """from dataclasses import dataclass
@dataclass
class ScreeningId:
    raw: str
@dataclass
class SeatsBooked:
    screening_id: str
    seats: int
    price: float
@dataclass
class Seat:
    row: int
    number: int
""",
}
SEATS = {"java": "int seats,", "kt": "val seats: Int,", "py": "seats: int"}
ENUMS = {
    "java": ("Tier tier,", "enum Tier { STALLS, BOX }", ", BOX"),
    "kt": ("val tier: Tier,", "enum class Tier { STALLS, BOX }", ", BOX"),
    "py": ("tier: 'Tier'", "class Tier(StrEnum):\n    STALLS = 'stalls'\n    BOX = 'box'", "BOX = 'box'"),
}
GAINED = {"java": "int row,", "kt": "val row: Int,", "py": "row: int"}
RETYPED = {"java": "boolean seats,", "kt": "val seats: List<Int>,", "py": "seats: bool"}


def write(project, suffix, code):
    project.write(f"src/main/cinema/events/SeatsBooked.{suffix}", code)


def with_field(suffix, field):
    return SOURCES[suffix].replace(SEATS[suffix], f"{SEATS[suffix]}\n    {field}")


def field_rules(project, suffix, code):
    project.model(book_design())
    write(project, suffix, code)
    return [finding.rule for finding in project.check().findings if finding.rule in FIELD_RULES]


def changes(project, suffix, new, old=None):
    project.model(book_design())
    write(project, suffix, old or SOURCES[suffix])
    project.git("init")
    project.git("add", "-A")
    project.git("commit", "-m", "Start")
    write(project, suffix, new)
    result = breaking_changes(open_projects([project.root], Overrides()), "HEAD", Overrides(), ReadOptions())
    return [f"{finding.severity} {finding.rule}" for finding in result.findings]


@pytest.mark.parametrize("suffix", SOURCES)
class TestEachLanguage:
    """What holds in Java, Kotlin and Python alike."""

    def test_an_id_class_is_its_value(self, project, suffix):
        code = SOURCES[suffix].replace("String screeningId", "ScreeningId screeningId")
        code = code.replace("Id: String", "Id: ScreeningId").replace("id: str", "id: ScreeningId")
        assert field_rules(project, suffix, code) == []

    def test_a_gained_field(self, project, suffix):
        code = with_field(suffix, GAINED[suffix])
        assert field_rules(project, suffix, code) == ["undesigned-field"]
        assert changes(project, suffix, code) == ["error field-now-required"]

    def test_a_lost_field(self, project, suffix):
        code = SOURCES[suffix].replace(SEATS[suffix], "")
        assert field_rules(project, suffix, code) == ["unimplemented-field"]
        assert changes(project, suffix, code) == ["warning field-removed"]

    def test_a_retyped_field(self, project, suffix):
        code = SOURCES[suffix].replace(SEATS[suffix], RETYPED[suffix])
        assert field_rules(project, suffix, code) == ["declared-type"]
        assert changes(project, suffix, code) == ["error field-type-changed"]

    @pytest.mark.parametrize("form", ["{field} {comment}", "{comment}\n    {field}"])
    def test_an_ignored_field(self, project, suffix, form):
        comment = f"{'#' if suffix == 'py' else '//'} slicedrift-ignore: internal"
        assert (
            field_rules(project, suffix, with_field(suffix, form.format(field=GAINED[suffix], comment=comment))) == []
        )

    def test_an_enum_loses_a_member(self, project, suffix):
        field, enum, member = ENUMS[suffix]
        old = f"{with_field(suffix, field)}{enum}\n"
        assert changes(project, suffix, old.replace(member, ""), old) == ["error field-type-changed"]

    def test_a_value_object_among_events_is_no_event(self, project, suffix):
        assert changes(project, suffix, SOURCES[suffix].replace("number", "place")) == []


@pytest.mark.parametrize(
    ("suffix", "field"),
    [
        ("java", "@Nullable String note,"),
        ("java", "Optional<String> note,"),
        ("kt", "val note: String?,"),
        ("kt", 'val note: String = "",'),
        ("py", "note: str | None = None"),
    ],
)
def test_a_gained_optional_field_is_safe(project, suffix, field):
    assert changes(project, suffix, with_field(suffix, field)) == []


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("java", "abstract class Base { String screeningId; }\nclass SeatsBooked extends Base { int seats, price; }"),
        (
            "kt",
            "abstract class Base(val screeningId: String)\n"
            "class SeatsBooked(id: String, val seats: Int, val price: Int) : Base(id)",
        ),
        (
            "py",
            "@dataclass\nclass Base:\n  screening_id: str\n@dataclass\nclass SeatsBooked(Base):\n  seats: int\n  price: int",
        ),
    ],
)
def test_inherited_fields_count(project, suffix, code):
    assert field_rules(project, suffix, code) == []
    assert field_rules(project, suffix, code.replace("screening", "other")) != []


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("java", "record SeatsBooked", '@Revision("2") record SeatsBooked'),
        ("kt", "data class SeatsBooked", '@Revision("2")\ndata class SeatsBooked'),
        ("kt", "@JvmInline", "class SeatsBookedUpcaster : SingleEventUpcaster()\n@JvmInline"),
        ("py", "price: float", "price: float\n    class_version = 2"),
    ],
)
def test_a_revision_or_an_upcaster_leaves_a_note(project, suffix, old, new):
    code = with_field(suffix, GAINED[suffix]).replace(old, new)
    assert changes(project, suffix, code) == ["note field-now-required"]


@pytest.mark.parametrize("suffix", ["java", "kt"])
def test_a_moved_package_is_a_warning(project, suffix):
    [change] = changes(project, suffix, SOURCES[suffix].replace("cinema.events", "cinema.facts"))
    assert change.startswith("warning")
