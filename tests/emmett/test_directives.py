import pytest

from tests.emmett.reading import PRELUDE, read, read_file

OTHER = "\nit('other', chain);"


@pytest.mark.parametrize(
    ("comment", "attribute"), [("@spec", "spec_pin"), ("@slice", "slice_pin"), ("slicedrift-ignore:", "ignored")]
)
@pytest.mark.parametrize(
    "place",
    [
        "// PIN\nit('t', chain);",
        "// PIN\n// More words.\n\nvoid it('t', chain);",
        "/* PIN */ it('t', chain);",
        "/**\n * Words.\n * PIN\n */\nit('t', chain);",
        "it('t', chain); // PIN",
        "it('t', () => { // PIN\n chain(); });",
        "it('t', () => {\n // PIN\n const a = 1;\n chain(); });",
        "it(\n// PIN\n't', chain);",
        "// PIN\nit.each([1])('t', chain);",
        "// PIN\nfor (const a of [1]) it('t', chain);",
        "for (const a of [1]) {\n// PIN\nit('t', chain); }",
        "// PIN\ndescribe('e', () => it('t', chain));",
        "const check = (title) => it(title, chain);\n// PIN\ncheck('t');",
    ],
)
def test_a_comment_speaks_of_its_own_test_only(place, comment, attribute):
    scenarios = read(f"describe('d', () => {{\n{place.replace('PIN', f'{comment} a b')}{OTHER} }});")
    assert {scenario.title: getattr(scenario, attribute) for scenario in scenarios} == {"t": "a b", "other": None}


@pytest.mark.parametrize(
    "top",
    [
        "// @slice Tab\nPRELUDE",
        "// Licence\n\n/** @slice 'Tab' */\nPRELUDE",
        "#!/usr/bin/env node\n// @slice Tab\nPRELUDE",
        "'use strict';\n// @slice Tab\nPRELUDE",
        "PRELUDE\nvi.mock('./clock');\n// @slice Tab\n",
    ],
)
def test_a_slice_pin_at_the_top_is_for_the_whole_file(top):
    file = read_file(top.replace("PRELUDE", PRELUDE) + OTHER * 2)
    assert [scenario.slice_pin for scenario in file.scenarios] == ["Tab", "Tab"]


def test_the_nearest_pin_wins():
    file = read_file(
        f"// @slice File\n{PRELUDE}\n// @slice Suite\ndescribe('d', () => {{\n// @slice Test\nit('t', chain);{OTHER} }});{OTHER}"
    )
    assert [scenario.slice_pin for scenario in file.scenarios] == ["Test", "Suite", "File"]


def test_each_chain_of_a_test_may_have_its_own_pin():
    refused = "given([]).when(close).thenThrows();"
    body = f"\n// @spec a\nit('t', () => {{ chain(); chain(); {refused}\n// @spec b\n{refused} }});"
    assert [scenario.spec_pin for scenario in read(body)] == ["a", "a", None, "b"]


def test_look_alikes_are_no_pins():
    (scenario,) = read("const text = '// @slice a';\n// See @spec b, and the @special case.\nit('t', chain);")
    assert (scenario.slice_pin, scenario.spec_pin) == (None, None)


def test_a_broken_file_still_gives_its_slice_pins():
    assert read_file("// @slice Tab\nit('t', (").slice_pins == ("Tab",)
