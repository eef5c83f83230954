"""The values that Kotlin tests compute."""

import pytest

from slicedrift.core.values import show


def chain(value):
    return f"fixture.given().`when`(Book({value})).expectNoEvents()"


def booking(body, members="", top="", head="class BookTest"):
    """The last line of `body` is the value that is booked."""
    statements, _, value = body.rpartition("\n")
    return f"{top}\n{head} {{\n{members}\n@Test\nfun books() {{\n{statements}\n{chain(value)}\n}}\n}}"


def booked(scenarios):
    assert [scenario.problem for scenario in scenarios if scenario.problem] == []
    return [show(scenario.when[0].data["seats"]) for scenario in scenarios]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("var n = 2\nn += 3\nn++\nn", "6"),
        ("7 / 2 + MOST", "11"),
        ("Rooms.BIG + Rooms.named(2)", "bigroom-2"),
        ('val n = 2\n"$n of ${n + 1} \\$n"', "2 of 3 $n"),
        ('val n = 2\n"""$n of ${n + 1}"""', "2 of 3"),
        ('val n = 2\n$$"$n is $$n, ${n} is $${n}"', "$n is 2, ${n} is 2"),
        ('val n = 2\n$$"""$n is $$n"""', "$n is 2"),
        ('val `a b` = 2\n"${`a b`}"', "2"),
        ("val all = mutableListOf(1)\nall += 2\nall", "[1, 2]"),
        ("var all = listOf(1)\nval old = all\nall += 2\nold", "[1]"),
        ("val all = mutableListOf(1)\nval same = all\nall += 2\nsame", "[1, 2]"),
        ("listOf(0, *arrayOf(1, 2))", "[0, 1, 2]"),
        ('Planned(free = 1).copy(room = "B")', "{room: B, free: 1}"),
        ("Planned().apply { free = 2 }.also { it.free += 1 }.let { it.free }", "3"),
        ("with(Planned()) { room }", "A"),
        ("var n = 0\nrepeat(3) { n += it }\nn", "3"),
        ("(1..3).map { it * 2 }", "[2, 4, 6]"),
        ("var n = 0\nfor (i in 0 until 4) { if (i == 2) continue; n += i }\nn", "4"),
        ("val (room, free) = Planned()\nroom + free", "A9"),
        ("fun twice(n: Int = 3, m: Int = 2) = n * m\ntwice(m = 5)", "15"),
        ("fun one(): Int { return 1 }\none() + 1", "2"),
        ('RoomId("r")', "r"),
        ("Tier.BOX", "BOX"),
        ("val none: Int? = null\nnone?.toString() ?: 1", "1"),
        ("Planned()?.let { it.free }", "9"),
        ("listOf(1, 2).map { if (it == 1) return@map 5; it }", "[5, 2]"),
        ("RandomData.newInstance<Planned> { free = 1 }", "{room: ?, free: 1}"),
        ("RandomData.newInstance<Unseen> { free = 1 }.free", "1"),
        ("val all = listOf(\n1,\n2,\n)\nall", "[1, 2]"),
        ("-1.5 + 1_000L", "998.5"),
        ("val n = 2\n-n + 5", "3"),
        ("val t = true\n!t && false", "false"),
        ("var n = 0\nval m = n\n(1..2).forEach { n += it }\nn", "3"),
        ("var n = 0\nnote()\n(1..2).forEach { n += it }\nn", "3"),
        ("var n = 1\nvar m = n\n++n\nm * 10 + n", "12"),
        ("val n = run {\nval m = 5\n-1\n}\nn", "-1"),
        ("val n = 3\n(1..n - 1).toList()", "[1, 2]"),
        ("val n: Int? = 1\nn ?: 2 + 3", "1"),
        ("val n: Int? = 1\nn!! + 2 * -n", "-1"),
        ("if (1 < 2) 1 else 2 + 3", "1"),
        ("1 + 1 == 2 && 2 > 3 || 1 < 2", "true"),
        ("!listOf(1).isEmpty()", "true"),
        ("-Planned().free + -listOf(2)[0]", "-11"),
        ("val plan = Planned()\n++plan.free\nplan.free", "10"),
        ("var n = 0\nif (n == 1) n = 5 else n = 6\nn", "6"),
        ("1 + 2 * 3 - 4 - 1", "2"),
        ("/* a /* nested */ } comment */\n1", "1"),
    ],
)
def test_a_value_is_worked_out(read_kotlin, body, expected):
    assert booked(read_kotlin(booking(body))) == [expected]


@pytest.mark.parametrize(
    ("body", "right"),
    [
        ("when (unseen()) { 1 -> 2; else -> 3 }", "?"),
        ("var n = 1\nwhen (unseen()) { 1 -> n = 2 }\nn", "?"),
        ("var n = 1\nif (unseen()) n = 2\nn", "?"),
        ("var n = 1\nunseen { n = 2 }\nn", "?"),
        ("var n = 1\ntry { unseen() } catch (e: Exception) { n = 2 }\nn", "?"),
        ("var n = 1\ndo { n++ } while (n < 3)\nn", "3"),
        ("val all = mutableListOf(1)\nunseen(all)\nall", "?"),
        ("val all = mutableListOf(1, 2)\nall.shuffle()\nall", "?"),
        ("var n = 0\nout@ for (i in 1..2) { for (j in 1..2) { n++; break@out } }\nn", "1"),
        ("var n = 0\nout@ for (i in 1..2) { for (j in 1..2) { n++; continue@out } }\nn", "2"),
        ("var n = 0\nrun out@{ listOf(1, 2).forEach { n++; return@out } }\nn", "1"),
        ("fun find(): Int { listOf(1, 2).forEach { return it }; return 0 }\nfind()", "1"),
        ("val n by lazy { 4 }\nn", "4"),
        ("fun Int.twice() = this * 2\n3.twice()", "6"),
        ("fun all(vararg n: Int) = n\nall(1, 2)", "[1, 2]"),
        ("var n = 1\nfun same(n: Int = n + 1) = n\nn = 2\nsame()", "3"),
        ("var n = 1\nunseen()?.let { n = 2 }\nn", "?"),
        ("'a' + 1", "b"),
        ("val a = 1\nval b = 2\nlistOf(a < b, b > (a))", "[true, true]"),
        ("val it = 3\nrun { it }", "3"),
        ("listOf(1).map { with(Planned()) { it } }", "[1]"),
        ("val old = Planned()\nPlanned(free = 1).apply { old.apply { free = this@apply.free } }.free", "1"),
        ("val none: Planned? = null\nnone?.room ?: 1", "1"),
        ("val n: Long = 7\nn.toDouble() / 2", "3.5"),
        ("1.0 / 0", "?"),
        ("Int.MAX_VALUE + 1", "-2147483648"),
        ('val text = """\n  a\n""".trimIndent()\ntext', "a"),
        ("val all = buildList { add(1); if (unseen()) add(2) }\nall", "?"),
        ("var n = 1\nval f = fun() { n = 2 }\nf()\nn", "2"),
        ("var n = 1\nval o = object : Runnable { override fun run() { n = 2 } }\no.run()\nn", "2"),
        ("var n = 1\nfun Int.store() { n = this }\n2.store()\nn", "2"),
        ("var n = 1\nfun bump() { n++ }\nlistOf(1).forEach { bump() }\nn", "2"),
        ("val all = mutableListOf<Int>()\nlistOf(1).forEach(all::add)\nall", "[1]"),
        ("val all = mutableListOf(1, 2)\nall -= 1\nall", "[2]"),
        ("var n = 0\nfor (i in 5 downTo 1 step 2) n += i\nn", "9"),
        ("fun one() = 1\nfun one(n: Int) = 2\none()", "1"),
        ("listOf(1).map { _ -> listOf(2).map { -> 3 } }", "[[3]]"),
        ("listOf(1).map { n -> listOf(2).map { n + it } }", "[[3]]"),
        ("listOf(1).map { run { it } }", "[1]"),
        ('val room = "B"\nPlanned().run { room }', "B"),
        ("val free = 1\nRandomData.newInstance<Planned> { this.free = free }.free", "1"),
        ("1.takeIf { it > 1 } ?: 2", "2"),
        ("if (2 !in 1..3) 1 else 2", "2"),
        ("Tier.BOX.ordinal", "1"),
        ('"${Planned()} ${RoomId("r")}"', "Planned(room=A, free=9) RoomId(raw=r)"),
        ("var free = 1\nPlanned().apply { free = 2 }.free", "9"),
        ("Tier.BOX.price", "9"),
        ('(1 as? String) ?: "no"', "no"),
        ("val none: Int? = null\nnone?.let { 5 }", "null"),
    ],
)
def test_a_value_is_unknown_rather_than_wrong(read_kotlin, body, right):
    assert booked(read_kotlin(booking(body))) in (["?"], [right])


@pytest.mark.parametrize(
    "members",
    [
        "private val n = 4",
        "lateinit var n: Any\n@BeforeEach fun setUp() { n = 4 }",
        "companion object { private const val n = 4 }",
        "val n by lazy { 4 }",
        "val n get() = 4",
        "val n: Int\ninit { n = 4 }",
        "fun Int.plusOne(by: Int = 1) = this + by\nval n = 3.plusOne()",
        "fun sum(vararg all: Int, last: Int) = all[1] + last\nval n = sum(0, 1, last = 3)",
    ],
)
def test_a_value_comes_from_the_class(read_kotlin, members):
    assert booked(read_kotlin(booking("n", members))) == ["4"]


def test_a_setter_may_store_another_value(read_kotlin):
    members = "var n = 0\nset(value) { field = value * 2 }"
    assert booked(read_kotlin(booking("n = 2\nn", members))) == ["?"]


def test_a_value_comes_from_a_base_class_in_another_package(project, read_kotlin):
    base = "package kit\nabstract class Base(val n: Int) {\nvar m = 0\n@BeforeEach fun start() { m = n + 1 }\n}"
    project.write("src/test/kotlin/Kit.kt", base)
    assert booked(read_kotlin(booking("m", top="import kit.Base as Kit", head="class BookTest : Kit(3)"))) == ["4"]


@pytest.mark.parametrize(
    "source", ["@ValueSource(ints = [1, 2])", '@CsvSource("1", "2")', '@MethodSource("rows")'], ids=str
)
def test_each_row_is_a_scenario(read_kotlin, source):
    rows = "companion object { @JvmStatic fun rows() = listOf(Arguments.of(1), Arguments.of(2)) }"
    code = f"class BookTest {{\n@ParameterizedTest\n{source}\nfun books(n: Int) {{ {chain('n * 2')} }}\n{rows}\n}}"
    assert booked(read_kotlin(code)) == ["2", "4"]


@pytest.mark.parametrize(
    "top",
    [
        "class Small { fun one() = 1 }",
        "class Small { val one = 1; class Inner { fun two() { } } }",
        "enum class Side { LEFT, RIGHT }\nobject Small { val one = 1 }",
        "enum class Side { LEFT { override fun f() = 1 }; abstract fun f(): Int }",
        "fun interface Check { fun of(n: Int): Boolean }",
        "data class Pair2(val a: Int, val b: Int,)",
        "sealed interface Thing { data object None : Thing }",
        '@Tag("a")\n@ExtendWith(Some::class)',
        '@Suppress("a")\nannotation class Slow\n@Slow',
        '@Tag("a")\nclass Other\n@Tag("b")\ninternal',
        "@TestInstance(TestInstance.Lifecycle.PER_CLASS)",
        '@Suppress("a")\nfun one() = 1\n@Suppress("b")\nval two = 2',
        '@Tag("a")\nobject One\n@SpringBootTest(classes = [One::class])\n@ActiveProfiles("a", "b")',
        "class Other @Inject constructor(private val a: Int) : A by b, C",
        "class Other<T> where T : Any { }",
        "val List<Int>.second get() = this[1]",
        "typealias Seats = List<Int>",
        "context(log: Log)\nfun note() { }",
        "fun f(x: Any) = when (x) { is Int if x > 1 -> 1\nelse -> 2 }",
        'val nested = "${listOf(1).map { "}" }}"',
    ],
)
def test_valid_code_costs_no_test(read_kotlin, top):
    assert booked(read_kotlin(booking("1", top=top))) == ["1"]


def test_a_class_on_one_line_is_read(read_kotlin):
    assert booked(read_kotlin(f"class BookTest {{ @Test fun books() {{ {chain(1)} }} }}")) == ["1"]


@pytest.mark.parametrize(
    "above",
    [
        "@Disabled",
        '@Disabled("later")',
        '@Tag("a")\n@Disabled("later")',
        '@Disabled("later") // why\n@Tag("a")\n@Tag("b")\n@ExtendWith(A::class)',
        '@Disabled("later")\n@Tag("a")\n@Slow',
    ],
)
@pytest.mark.parametrize("below", ["", "\nclass Other", "\nfun other() = 1"])
@pytest.mark.parametrize(
    "head", ["class BookTest", "open class BookTest", "class BookTest()", "class BookTest : Base()"]
)
def test_the_annotations_of_a_class_are_seen(read_kotlin, above, below, head):
    [scenario] = read_kotlin(booking("1", top=f"import a.B\n// @spec s1\n{above}", head=head) + below)
    assert (scenario.skipped, scenario.spec_pin, scenario.line) == (True, "s1", 7 + above.count("\n"))


def test_a_chain_in_the_style_of_the_board_is_read(read_kotlin):
    body = """val past = mutableListOf<Any>()
        past.add(RandomData.newInstance<Planned> { this.free = 2 })
        fixture.given(past)
            // the command
            .`when`(Book(1))
            .expectEvents(*listOf(Booked(1)).toTypedArray())"""
    [scenario] = read_kotlin(f"class BookTest {{\n@Test\nfun `books a seat`() {{\n{body}\n}}\n}}")
    steps = [show(step.data) for step in scenario.given + scenario.when + scenario.then]
    assert (scenario.title, steps) == ("books a seat", ["{room: ?, free: 2}", "{seats: 1}", "{seats: 1}"])


@pytest.mark.parametrize("name", ["open", "data", "value", "actual", "inner", "operator", "get", "set", "init"])
def test_a_soft_keyword_may_be_a_name(read_kotlin, name):
    assert booked(read_kotlin(booking(f"val {name} = mutableListOf(1)\n{name}.add(2)\n{name}"))) == ["[1, 2]"]
