"""The chains on Axon's fixtures, and what JUnit says of their tests."""

import pytest

from slicedrift.core.steps import Style
from slicedrift.core.values import show

PLANNED, BOOK, BOOKED = 'new Planned("A")', "new Book(2)", "new Booked(2)"
WHEN_4 = f"fixture.givenNoPriorActivity().when({BOOK})"
THEN_5 = f"fixture.given().noPriorActivity().when().command({BOOK}).then()"
CHAIN = f"{WHEN_4}.expectNoEvents();"
TEST = f"@Test\nvoid books() {{ {CHAIN} }}"
LINK = "https://miro.com/app/board/x=/?moveToWidget=77&cot=1"


@pytest.fixture
def read(read_java):
    return lambda code: read_java(f"class BookTest {{\n@Test void books() {{\n{code};\n}}\n}}")


def outline(scenario):
    assert scenario.problem is None
    parts = scenario.given, scenario.when, scenario.then
    return "|".join(" ".join(step.name + "".join(map(show, step.data.values())) for step in part) for part in parts)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"fixture.given({PLANNED}).andGiven({BOOKED}).when({BOOK}).expectNoEvents()", "PlannedA Booked2|Book2|"),
        (f"fixture.given(List.of({PLANNED})).when({BOOK}, Map.of()).expectEvents({BOOKED})", "PlannedA|Book2|Booked2"),
        (f"fixture.when({BOOK}).expectSuccessfulHandlerExecution().expectEvents({BOOKED})", "|Book2|Booked2"),
        (f"{WHEN_4}.expectException(Full.class)", "|Book2|Full"),
        (f'{WHEN_4}.expectException(Full.class).expectExceptionMessage(containsString("full"))', "|Book2|full"),
        (f"{WHEN_4}.expectException(instanceOf(Full.class))", "|Book2|Full"),
        (f"{WHEN_4}.expectEventsMatching(noEvents())", "|Book2|"),
        (
            f"{WHEN_4}.expectEventsMatching(exactSequenceOf(messageWithPayload(equalTo({BOOKED})), andNoMore()))",
            "|Book2|Booked2",
        ),
        (
            f'fixture.givenAggregate("a").published({PLANNED}).whenAggregate("a").publishes({BOOKED})'
            f".expectActiveSagas(1).expectDispatchedCommands({BOOK})",
            "PlannedA|Booked2|Book2",
        ),
        (
            f"fixture.givenAPublished({PLANNED}).whenPublishingA({BOOKED}).expectNoDispatchedCommands()",
            "PlannedA|Booked2|",
        ),
        (f"{THEN_5}.success().events({BOOKED}, {PLANNED})", "|Book2|Booked2 PlannedA"),
        (f"fixture.given().events({PLANNED}).when().command({BOOK}).then().noEvents()", "PlannedA|Book2|"),
        (f'{THEN_5}.events(new GenericEventMessage(new MessageType("b"), {BOOKED}))', "|Book2|Booked2"),
        (f'{THEN_5}.exception(Full.class, "full").noEvents()', "|Book2|full"),
        (f'{THEN_5}.exceptionSatisfies(e -> assertThat(e).hasMessageContaining("full"))', "|Book2|full"),
        (f'{THEN_5}.exceptionSatisfies(e -> assertEquals("full", e.getMessage()))', "|Book2|full"),
        (f"fixture.given().event({PLANNED}).then().await(r -> r.commands({BOOK}))", "PlannedA||Book2"),
        (f"fixture.given().when().event({PLANNED}).then().noCommands()", "|PlannedA|"),
    ],
)
def test_a_chain_is_read(read, code, expected):
    assert list(map(outline, read(code))) == [expected]


def test_a_chain_goes_on_from_the_events_of_the_one_before(read):
    scenarios = read(f"{THEN_5}.events({BOOKED}).and().when().command(new Book(3)).then().noEvents()")
    assert list(map(outline, scenarios)) == ["|Book2|Booked2", "Booked2|Book3|"]


@pytest.mark.parametrize("form", ["expect(CHECK)", "await(r -> r.expect(CHECK))"])
def test_a_view_is_read_from_its_assertions(read, form):
    check = form.replace("CHECK", "app -> assertThat(rooms(app).get(0).free()).isEqualTo(7)")
    [scenario] = read(f"fixture.given().event({PLANNED}).when().nothing().then().{check}")
    assert (scenario.style, scenario.then[0].rows) == (Style.VIEW, ({"free": 7},))


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (f"{WHEN_4}.expectSuccessfulHandlerExecution()", "which events"),
        (WHEN_4, "which events"),
        (f"{WHEN_4}.expectEventsMatching(exactSequenceOf(equalTo({BOOKED})))", "matcher"),
        (f"{THEN_5}.eventsSatisfy(all -> check(all))", "callback"),
        (f"fixture.givenCommands({BOOK}).when({BOOK}).expectNoEvents()", "commands"),
        (f"fixture.given().command({BOOK}).when().command({BOOK}).then().noEvents()", "commands"),
        (f"fixture.givenState(() -> null).when({BOOK}).expectNoEvents()", "state"),
        (f"fixture.given().when().command({BOOK}).then().success()", "which events"),
        (f"if (unseen()) {WHEN_4}.expectNoEvents()", "condition"),
        (f"fixture.given(unseen()).when({BOOK}).expectNoEvents()", "unseen"),
        ("fixture.givenNoPriorActivity().whenTimeElapses(day).expectNoEvents()", "no command"),
    ],
)
def test_what_is_not_known_has_a_reason(read, code, reason):
    [scenario] = read(code)
    assert reason in scenario.problem


@pytest.mark.parametrize(
    "code",
    [
        "Mockito.when(rooms.free()).thenReturn(1)",
        "BDDMockito.given(rooms.free()).willReturn(1)",
        "BDDMockito.given(rooms.free()).will(answer); BDDMockito.then(rooms).should().free()",
        "Mockito.when(rooms.free()).then(call -> 1)",
        "Mockito.doReturn(1).when(rooms).free()",
        'RestAssured.given().when().get("/rooms").then().statusCode(200)',
        'RestAssured.given().body("a").when().post("/rooms").then().statusCode(200)',
        'RestAssured.given().expect().statusCode(200).when().get("/rooms")',
    ],
)
def test_other_libraries_have_no_chains(read, code):
    assert list(map(outline, read(f"{code};\n{WHEN_4}.expectNoEvents()"))) == ["|Book2|"]


@pytest.mark.parametrize(
    ("above", "field", "expected"),
    [
        ("@Disabled", "skipped", True),
        ('@org.junit.Ignore("later")', "skipped", True),
        ("@DisabledOnOs(OS.MAC)", "may_be_skipped", True),
        ("// @slice Book Seats", "slice_pin", "Book Seats"),
        ("/** @spec s1 */", "spec_pin", "s1"),
        (f"/** {LINK} */", "spec_pin", "77"),
        ("// slicedrift-ignore: old", "ignored", "old"),
    ],
)
@pytest.mark.parametrize("place", ["test", "class"])
def test_a_mark_is_for_its_test_or_class_alone(read_java, place, above, field, expected):
    marked = f"{above}\n{TEST}" if place == "test" else f"{above}\n@Nested\nclass Inner {{\n{TEST}\n}}"
    first, second = read_java(f"class BookTest {{\n{marked}\n{TEST.replace('books', 'other')}\n}}")
    assert getattr(first, field) == expected
    assert not getattr(second, field)


def test_a_comment_at_the_top_is_for_the_whole_file(read_java):
    scenarios = read_java(f"// @slice Book Seats\nimport a.B;\nclass BookTest {{ {TEST} }}\nclass More {{ {TEST} }}")
    assert [scenario.slice_pin for scenario in scenarios] == ["Book Seats"] * 2


@pytest.mark.parametrize("name", ['"Two seats"', '"Two " + "seats"', "TITLE"])
def test_a_display_name_is_the_title(read_java, name):
    inner = f'@Nested @DisplayName("Open") class Inner {{ @DisplayName({name}) {TEST} }}'
    [scenario] = read_java(f'class BookTest {{ static final String TITLE = "Two seats"; {inner} }}')
    assert (scenario.title, scenario.suites) == ("Two seats", ("Book", "Open"))


def test_a_nested_test_goes_on_from_the_outer_set_up(read_java):
    set_up = f"Object past; @BeforeEach void start() {{ past = fixture.given({PLANNED}); }}"
    test = f"@Test void books() {{ past.when({BOOK}).expectNoEvents(); }}"
    [scenario] = read_java(f"class BookTest {{ {set_up} @Nested class Inner {{ {test} }} }}")
    assert outline(scenario) == "PlannedA|Book2|"
