"""Reading tests of Python's `eventsourcing`. The values that they compute are in `tests/differential`."""

import textwrap

import pytest

from slicedrift.core.steps import Style
from slicedrift.core.values import RunTime
from tests.support.scenarios_read import files_read, scenarios_read

SOURCE = """
from dataclasses import dataclass

@dataclass
class KiteLent:
    kite: str
    hours: int = 1

@dataclass
class LendKite:
    kite: str

class LoansView:
    pass
"""
IMPORTS = """
import os, unittest
import pytest
from eventsourcing.dcb.gwt import given
from elsewhere import unseen
from kites import KiteLent, LendKite, LoansView
"""
CHAIN = 'given().when(LendKite("red")).then(KiteLent("red"))'
TEST = f"def test_lends():\n    {CHAIN}\n"
LATER_TEST = TEST.replace("lends", "later")
METHOD = f"    def test_lends(self):\n        {CHAIN}\n"


@pytest.fixture
def write(project):
    project.write("pyproject.toml", "")
    project.write("kites.py", SOURCE)
    return lambda code: project.write("tests/test_kites.py", f"{IMPORTS}\n{code}")


@pytest.fixture
def read(project, write):
    def scenarios(code):
        write(code)
        return scenarios_read(project.root)

    return scenarios


def with_body(*lines):
    return "def test_lends():\n" + textwrap.indent("\n".join(lines), "    ") + "\n"


def state_of(scenario):
    if scenario.skipped:
        return "fails" if scenario.expected_to_fail else "skipped"
    return "may run" if scenario.may_be_skipped else "runs"


@pytest.mark.parametrize(
    ("code", "state"),
    [
        (TEST, "runs"),
        (f"@pytest.mark.skip\n{TEST}", "skipped"),
        (f"@pytest.mark.skip(reason='later')\n{TEST}", "skipped"),
        (f"@pytest.mark.skipif(True, reason='later')\n{TEST}", "skipped"),
        (f"@pytest.mark.skipif(False, reason='later')\n{TEST}", "runs"),
        (f"@pytest.mark.skipif(os.name == 'nt', reason='later')\n{TEST}", "may run"),
        (f"@pytest.mark.xfail\n{TEST}", "fails"),
        (f"@pytest.mark.xfail(reason='later', strict=True)\n{TEST}", "fails"),
        (f"@pytest.mark.xfail(os.name == 'nt', reason='later')\n{TEST}", "may run"),
        (f"@pytest.mark.xfail(False, reason='later')\n{TEST}", "runs"),
        (f"later = pytest.mark.skip(reason='later')\n@later\n{TEST}", "skipped"),
        (f"on_linux = pytest.mark.skipif(os.name == 'nt', reason='later')\n@on_linux\n{TEST}", "may run"),
        (f"pytestmark = pytest.mark.skip\n{TEST}", "skipped"),
        (f"pytestmark = [pytest.mark.slow, pytest.mark.xfail]\n{TEST}", "fails"),
        (f"pytest.skip('later', allow_module_level=True)\n{TEST}", "skipped"),
        (f"@pytest.mark.skip\nclass TestKites:\n{METHOD}", "skipped"),
        (f"class TestKites:\n    pytestmark = pytest.mark.skip\n{METHOD}", "skipped"),
        (f"@unittest.skipUnless(False, 'later')\nclass Kites(unittest.TestCase):\n{METHOD}", "skipped"),
        (f"class Kites(unittest.TestCase):\n    @unittest.expectedFailure\n{METHOD}", "fails"),
        (f"class Kites(unittest.TestCase):\n    def setUp(self): self.skipTest('later')\n{METHOD}", "skipped"),
        (with_body("pytest.skip('later')", CHAIN), "skipped"),
        (with_body("if unseen():", "    pytest.skip('later')", CHAIN), "may run"),
        (f"@pytest.fixture\ndef wind(): pytest.skip('calm')\n@pytest.mark.usefixtures('wind')\n{TEST}", "skipped"),
        (f"@pytest.mark.parametrize('hours', [])\n{TEST}".replace("lends()", "lends(hours)"), "skipped"),
    ],
)
def test_whether_a_test_runs(read, code, state):
    assert [state_of(scenario) for scenario in read(code)] == [state]


def test_each_row_has_its_own_marks(read):
    marks = ["()", "pytest.mark.skip", "[pytest.mark.xfail(reason='later')]", "pytest.mark.skipif(True, reason='')"]
    marks += ["pytest.mark.skipif(unseen(), reason='')", "pytest.mark.xfail(False, reason='')"]
    rows = ", ".join(f"pytest.param(1, marks={mark})" for mark in marks)
    scenarios = read(f"@pytest.mark.parametrize('hours', [{rows}])\n" + TEST.replace("lends()", "lends(hours)"))
    assert list(map(state_of, scenarios)) == ["runs", "skipped", "skipped", "skipped", "may run", "runs"]


@pytest.mark.parametrize(
    ("code", "pins"),
    [
        (f"# @spec 17\n{TEST}", (None, "17")),
        (f"# @slice Lend kite\n# @spec 17\n@pytest.mark.slow\n{TEST}", ("Lend kite", "17")),
        (with_body('"""@spec 17"""', CHAIN), (None, "17")),
        (with_body("'''Lends.", "", "@slice Lend kite", "@spec 17", "'''", CHAIN), ("Lend kite", "17")),
        (f'class TestKites:\n    """@slice Lend kite"""\n\n    # @spec 17\n{METHOD}', ("Lend kite", "17")),
        (f"# @slice Lend kite\nclass TestKites:\n{METHOD}", ("Lend kite", None)),
        (f"# https://miro.com/app/board/x/?moveToWidget=345876\n{TEST}", (None, "345876")),
        (with_body('note = "# @spec 17"', CHAIN), (None, None)),
        (with_body('note = """', "@spec 17", '"""', CHAIN), (None, None)),
    ],
)
def test_pins(read, code, pins):
    [scenario] = read(code)
    assert (scenario.slice_pin, scenario.spec_pin) == pins


def test_a_pin_and_an_ignore_comment_hold_for_one_test(read):
    first, second = read(f"# @spec 17\n# slicedrift-ignore: a spike\n{TEST}\n{LATER_TEST}")
    assert (first.spec_pin, first.ignored) == ("17", "a spike")
    assert (second.spec_pin, second.ignored) == (None, None)


def test_a_docstring_is_a_further_title(read):
    [scenario] = read(with_body('"""A kite is lent.', "", 'More words."""', CHAIN))
    assert scenario.title == "lends"
    assert "A kite is lent." in scenario.further_titles


RED = {"kite": "red", "hours": 1}


def view_test(assertions):
    return with_body("view = LoansView()", 'given(KiteLent("red")).when(view)', assertions)


@pytest.mark.parametrize(
    ("assertions", "rows", "empty", "count"),
    [
        ("assert view.total == 3", [{"total": 3}], False, None),
        ("assert 3 == view.total and view.kite == 'red'", [{"total": 3, "kite": "red"}], False, None),
        ("assert view.loans == [KiteLent('red'), KiteLent('blue')]", [RED, RED | {"kite": "blue"}], False, 2),
        ("assert view.loans == [{'kite': 'red', 'hours': 1}]", [RED], False, 1),
        ("assert KiteLent('red') in view.loans", [RED], False, None),
        ("assert view.loans[0].kite == 'red'\nassert view.loans[0].hours == 1", [RED], False, None),
        ("assert len(view.loans) == 2\nassert view.loans[1].kite == 'red'", [{"kite": "red"}], False, 2),
        ("assert view.loans[0]['kite'] == 'red'\nassert view.loans[0]['hours'] == 1", [RED], False, None),
        ("[loan] = view.loans\nassert loan.kite == 'red'\nassert loan.hours == 1", [RED], False, None),
        ("assert view.total == unseen()", [{"total": RunTime()}], False, None),
        ("assert view.loans == []", [], True, None),
        ("assert not view.loans", [], True, None),
        ("assert len(view.loans) == 0", [], True, None),
        ("assert len(view.loans) == 2", [], False, 2),
        ("assert view.is_empty", [], None, None),
    ],
)
def test_what_a_view_is_said_to_hold(read, assertions, rows, empty, count):
    [scenario] = read(view_test(assertions))
    [step] = scenario.then
    assert (scenario.style, scenario.projection, scenario.when) == (Style.VIEW, "Loans", ())
    assert (list(step.rows), step.empty, step.row_count) == (rows, empty, count)


def test_a_view_without_an_assertion_is_unreadable(read):
    [scenario] = read(view_test("pass"))
    assert scenario.problem == "it asserts nothing about the read model"


def test_an_assertion_on_an_unknown_condition_gives_no_value(read):
    [scenario] = read(view_test("if unseen():\n    assert view.total == 3"))
    assert "condition" in scenario.unread_assertion
    assert scenario.then[0].rows == ()


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("unseen(past)", "handed to `unseen(…)`"),
        ("unseen(past[0])", "handed to `unseen(…)`"),
        ("unseen({'all': [past]})", "handed to `unseen(…)`"),
        ("unseen(lambda: past.append(KiteLent('blue')))", "handed to `unseen(…)`"),
        ("if unseen():\n    past.append(KiteLent('blue'))", "condition"),
        ("if unseen():\n    past = []", "condition"),
        ("if unseen():\n    return", "may leave early"),
        ("for kite in unseen():\n    past.append(KiteLent(kite))", "loop"),
        ("for kite in {'blue', 'green'}:\n    past.append(KiteLent(kite))", "loop"),
        ("while unseen():\n    past.append(KiteLent('blue'))", "loop"),
        ("past += unseen()", "`unseen(…)` is not evaluated"),
        ("while True:\n    pass", "steps"),
    ],
)
def test_a_past_that_only_a_run_shows_is_unreadable(read, code, reason):
    [scenario] = read(with_body("past = [KiteLent('red')]", code, CHAIN.replace("given()", "given(*past)")))
    assert reason in scenario.problem


@pytest.mark.parametrize(
    "code", ["hours = unseen()", "if unseen():\n    hours = 2", "for hours in unseen():\n    pass"]
)
def test_an_unknown_value_costs_only_its_field(read, code):
    [scenario] = read(with_body("hours = 1", code, CHAIN.replace("given()", "given(KiteLent('red', hours))")))
    assert (scenario.problem, scenario.given[0].data) == (None, {"kite": "red", "hours": RunTime()})


@pytest.mark.parametrize("line", ["hours = = 2", "hours = 2 $ 3", "if hours 2: pass", "unseen(1 2)"])
def test_a_syntax_error_costs_one_test(read, line):
    scenarios = read("\n".join([TEST.replace("lends", "earlier"), with_body(line, CHAIN), LATER_TEST]))
    assert [(one.title, bool(one.problem)) for one in scenarios] == [
        ("earlier", False),
        ("lends", True),
        ("later", False),
    ]


@pytest.mark.parametrize(
    "code",
    [
        TEST[:-10],
        TEST[:-2],
        TEST + "\ndef test_later(",
        TEST + "\ndef test_later():\n",
        TEST + '\ndef test_later():\n    """A kite',
        f"<<<<<<< HEAD\n{TEST}=======\n{LATER_TEST}>>>>>>> theirs\n",
    ],
)
def test_a_file_that_is_cut_off_or_in_conflict_is_broken(project, write, code):
    write(code)
    project.model()
    [file] = files_read(project.root)
    assert file.scenarios == ()
    assert len(project.findings("broken-file")) == 1


def test_an_inherited_test_runs_in_each_test_class(read):
    base = "class Lending:\n" + METHOD.replace("given()", "given(KiteLent('red', self.hours))")
    scenarios = read(f"{base}\nclass TestShort(Lending): hours = 2\nclass TestLong(Lending): hours = 9\n")
    assert [(one.suites, one.given[0].data["hours"]) for one in scenarios] == [(("Short",), 2), (("Long",), 9)]


def test_imports_in_a_circle(project, read):
    project.write("tests/first.py", "KITE = 'red'\nfrom tests.second import *\nfrom tests.second import LOST")
    project.write("tests/second.py", "from tests.first import *\nfrom tests.first import KITE, LOST\nBOTH = KITE * 2")
    chain = CHAIN.replace("given()", "given(KiteLent(BOTH, LOST), KiteLent(KITE, NOWHERE))")
    [scenario] = read("from tests.first import *\n" + with_body(chain))
    assert [step.data for step in scenario.given] == [{"kite": kite, "hours": RunTime()} for kite in ("redred", "red")]


def test_functions_fixtures_and_classes_in_a_circle(read):
    code = f"""
class Hen(Egg): pass
class Egg(Hen): pass
def forever(): return forever()
@pytest.fixture
def wind(rain): return rain
@pytest.fixture
def rain(wind): return wind
def test_lends(wind):
    {CHAIN.replace("given()", "given(KiteLent(wind, forever()), KiteLent('red', Hen().age))")}
"""
    [scenario] = read(code)
    assert [step.data for step in scenario.given] == [{"kite": kite, "hours": RunTime()} for kite in (RunTime(), "red")]


def test_a_fixture_builds_on_the_one_that_it_hides(project, read):
    project.write("conftest.py", "import pytest\n@pytest.fixture\ndef hours(): return 2")
    test = TEST.replace("lends()", "lends(hours)").replace("given()", "given(KiteLent('red', hours))")
    [scenario] = read(f"@pytest.fixture\ndef hours(hours): return hours + 1\n{test}")
    assert scenario.given[0].data["hours"] == 3
